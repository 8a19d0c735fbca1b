-- How many units of each arm share each value of a column?
-- One row per experiment, value and arm, for at most 20,000 of them. Only one value in `step` is counted.
{% set roles = part.layout.columns %}
select
    {{ 'cast(c%d as varchar)' % roles.experiment if 'experiment' in roles else 'experiment' }} as test,
    cast(c{{ at }} as varchar) as value,
    cast(c{{ roles.arm }} as varchar) as arm,
    {{ 'count(distinct c%d)' % roles.unit if 'unit' in roles else 'count(*)' }} as units
from raw_{{ part.name }}
where value != '' and arm != '' and hash(c{{ at }}) % {{ step }} = 0
group by test, value, arm
order by md5(value), arm
limit 20000
