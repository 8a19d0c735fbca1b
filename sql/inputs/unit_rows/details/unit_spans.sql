-- How large and how long is each experiment that is analysed?
-- One row per experiment with a counted unit.
--
-- @kind scratch
--
-- first_day: the day on which its first unit entered
-- final_day: the day of its last row
with cells as (
    select experiment, instant, max(assigned_units) as units
    from {{ ref('summaries') }}
    where assigned_units > 0
    group by experiment, arm, instant, segment
),

ends as (
    select experiment, floor(max(last_instant)) as final_day
    from {{ ref('recorded_arms') }}
    anti join {{ ref('screened_out') }} using (experiment)
    group by experiment
)

select experiment, sum(units) as units, min(instant) as first_day, final_day
from cells
inner join ends using (experiment)
group by experiment, final_day
