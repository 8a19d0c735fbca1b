-- How many units of each arm share each value of a column?
-- One row per experiment, value and arm, for at most 20,000 of them. Of the column `by`, one value in `step` counts.
{% set roles = part.layout.columns %}
select
    {{ 'cast(c%d as varchar)' % roles.experiment if 'experiment' in roles else 'experiment' }} as test,
    cast(c{{ at }} as varchar) as value,
    cast(c{{ roles.arm }} as varchar) as arm,
    {{ 'count(distinct c%d)' % roles.unit if 'unit' in roles else 'count(*)' }} as units
from raw_{{ part.name }}
where hash(c{{ by }}) % {{ step }} = 0 and value != '' and arm != ''
group by test, value, arm
order by md5(value), arm
limit 20000
