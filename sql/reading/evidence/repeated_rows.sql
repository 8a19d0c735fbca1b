-- What do the other columns hold where rows of one file are about the same arm, metric, time and segment?
-- One row per such row of input, for the first 2,000.
with repeated as (
    select
        file, row, units,
        hash(file, experiment, metric, arm, instant, segment) as cell,
        hash(units, mean, variance) as numbers
    from summary_rows
    where row_count = 1 and file = {{ file | literal }}
    qualify count(*) over (partition by cell) > 1
    order by cell, numbers, row
    limit 2000
)

select
    cell, numbers, units,
{% for at in positions %}
    trim(cast(c{{ at }} as varchar)),
{% endfor %}
from repeated
inner join raw_{{ part.name }} using (file, row)
order by cell, numbers, row
