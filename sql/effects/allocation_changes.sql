-- In which experiments did the split between arms change from one period to another?
-- One row per experiment and metric that has several disjoint periods.
--
-- @internal
--
-- periods: the periods that have units
-- p_value: of the chi-square test that every period has the same split
-- is_changed: p_value is under 0.001, so the periods are analysed as strata
with counts as (
    select experiment, metric, arm, time, cast(sum(units) as double) as units
    from {{ ref('cells') }}
    where time is not null and units > 0
    group by all
),

margins as (
    select
        *,
        sum(units) over (partition by experiment, metric, arm) as arm_units,
        sum(units) over (partition by experiment, metric, time) as period_units
    from counts
)

select
    experiment,
    metric,
    count(distinct time) as periods,
    -- This form of the statistic needs no rows for the empty cells.
    chi_square_tail(
        greatest(sum(units) * (total(units * units / (arm_units * period_units)) - 1), 0),
        (count(distinct time) - 1) * (count(distinct arm) - 1)
    ) as p_value,
    p_value < assignment_level() as is_changed
from margins
group by experiment, metric
having count(distinct time) > 1 and count(distinct arm) > 1
order by experiment, metric
