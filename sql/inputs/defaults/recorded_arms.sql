-- Which arms does the input name, and what does it say about each?
-- One row per experiment and arm.
--
-- @kind scratch
--
-- first_instant: its earliest time, in days
-- last_instant: the time of its last unit row, which only an aggregate records
-- row_count: rows of input, or the unit rows behind an aggregate
select
    experiment, arm,
    {{ staging.arm_facts() }},
    min(coalesce(first_day, instant)) as first_instant,
    max(last_day) as last_instant,
    coalesce(max(arm_rows), sum(row_count)) as row_count
from {{ ref('summary_rows') }}
group by experiment, arm
