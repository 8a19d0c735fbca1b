-- How do counts move from one time to the next?
-- One row: all steps, those that fall, each experiment's rises past its second, and whether any count grows by half.
with points as (
    select experiment, metric, arm, segment, instant, max(units) as units
    from summary_rows
    where instant is not null and units is not null
    group by all
),

steps as (
    select *, units - lag(units) over (partition by experiment, metric, arm, segment order by instant) as growth
    from points
),

series as (
    select
        experiment,
        count(growth) as steps,
        count_if(growth < 0) as falls,
        count_if(growth > 0) as rises,
        max(units) >= 1.5 * min(units) as grows
    from steps
    group by experiment, metric, arm, segment
),

experiments as (
    select sum(steps) as steps, sum(falls) as falls, max(rises) as rises, bool_or(grows) as grows
    from series
    group by experiment
)

select sum(steps), sum(falls), sum(greatest(rises - 2, 0)), bool_or(grows) from experiments
