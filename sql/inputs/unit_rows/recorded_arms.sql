-- Which arms does the input name, and what does it say about each?
-- One row per experiment and arm. The rows with no arm make one more.
--
-- @kind scratch
select
    experiment, arm,
    {{ staging.arm_facts() }},
    min(instant) as first_instant,
    max(instant) as last_instant,
    count(*) as row_count
from {{ ref('unit_rows') }}
group by experiment, arm
