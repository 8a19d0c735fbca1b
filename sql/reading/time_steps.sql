-- How do counts move from one time to the next?
-- One row: all steps, those that fall, and each experiment's rises past its second.
with points as (
    select experiment, metric, arm, segment, instant, max(units) as units
    from summary_rows
    where instant is not null
    group by all
),

steps as (
    select *, units - lag(units) over (partition by experiment, metric, arm, segment order by instant) as growth
    from points
),

series as (
    select experiment, count(growth) as steps, count_if(growth < 0) as falls, count_if(growth > 0) as rises
    from steps
    group by experiment, metric, arm, segment
),

experiments as (
    select sum(steps) as steps, sum(falls) as falls, max(rises) as rises from series group by experiment
)

select sum(steps), sum(falls), sum(greatest(rises - 2, 0)) from experiments
