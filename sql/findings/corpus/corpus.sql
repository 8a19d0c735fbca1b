-- What is in the history, after the exclusions?
-- One row per metric.
--
-- @kind finding
--
-- experiments: the experiments that have the metric
-- analysed_experiments: those with two arms or more that can be compared
-- controlled_experiments: the analysed ones that have a control; in the others, lifts are against the average
-- arms: their arms
-- units: their units
-- conversions: their conversions, for a binary metric
-- median_units: the median units of an arm
-- is_dealt_exactly: most experiments are counts, which are re-dealt exactly; means are dealt by normal theory
-- rough_experiments: those dealt as means although an arm is too small, or too skewed, for that to be accurate
-- liftless_experiments: those whose baseline is too near zero for a relative lift
with recorded as (
    select
        metric,
        count(distinct experiment) as experiments,
        count(*) as arms,
        cast(sum(units) as bigint) as units,
        cast(sum(conversions) as bigint) as conversions,
        median(units) as median_units
    from {{ ref('arms') }}
    group by metric
)

select
    recorded.*,
    count(lineup) as analysed_experiments,
    count(*) filter (where has_control) as controlled_experiments,
    count(*) filter (where family = 'count') > count(lineup) / 2 as is_dealt_exactly,
    count(*) filter (where is_rough) as rough_experiments,
    count(*) filter (where not has_level) as liftless_experiments
from recorded
left join {{ ref('lineups') }} using (metric)
group by all
order by metric
