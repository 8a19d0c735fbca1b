-- How do counts move from one time to the next?
-- One row: all steps, those that fall, each experiment's rises past its second, whether any count grows by half, and
-- whether rising counts may be a growing daily traffic. Then conversions fall at times, or the counts start high and
-- creep up, where a running total's first step is about as large as its start.
with points as (
    select experiment, metric, arm, segment, instant, max(units) as units, max(mean) as mean
    from summary_rows
    where instant is not null and units is not null
    group by all
),

steps as (
    select
        *,
        units - lag(units) over in_time as growth,
        mean between 0 and 1 and units * mean < lag(units * mean) over in_time - 0.5 as loses_conversions
    from points
    window in_time as (partition by experiment, metric, arm, segment order by instant)
),

series as (
    select
        experiment,
        count(growth) as steps,
        count_if(growth < 0) as falls,
        count_if(growth > 0) as rises,
        max(units) >= 1.5 * min(units) as grows,
        count_if(loses_conversions) as losses,
        min(units) as first_units,
        arg_min(growth, instant) as first_growth
    from steps
    group by experiment, metric, arm, segment
),

experiments as (
    select
        sum(steps) as steps, sum(falls) as falls, max(rises) as rises, bool_or(grows) as grows,
        sum(losses) > 0.05 * sum(steps) or sum(first_growth) < sum(first_units) / 3 as may_be_rollout
    from series
    group by experiment
)

select sum(steps), sum(falls), sum(greatest(rises - 2, 0)), bool_or(grows), 2 * count_if(may_be_rollout) > count(*)
from experiments
