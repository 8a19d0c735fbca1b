-- Is a metric empty for more of one arm than of another, where empty can't simply mean that a unit did nothing?
-- One row per experiment with such a metric: a flag that is elsewhere written as 0, or a value that one arm always has.
--
-- @kind scratch
--
-- not_applicable: It needs unit rows with empty values in a metric that is usually filled in.
with by_arm as (
    select
        experiment, metric, arm,
        sum(assigned_units) as assigned,
        sum(empty_units) as empty,
        assigned - empty - total(units * mean) as zeros
    from {{ ref('summaries') }}
    where assigned_units > 0
    group by experiment, metric, arm
),

shares as (
    -- Counting a cluster as one unit can only make the test cautious.
    select
        experiment, metric, arm,
        assigned as units,
        least(empty / coalesce(clustered_units, assigned), 1) as mean,
        mean * (1 - mean) as variance,
        is_binary and not is_triggered and zeros > 0.5 as has_zeros
    from by_arm
    inner join {{ ref('metrics') }} using (metric)
    left join {{ ref('cluster_designs') }} using (experiment, arm)
),

telling as (
    select * from shares
    window lineup as (partition by experiment, metric)
    qualify bool_or(has_zeros) over lineup or min(mean) over lineup = 0
),

{{ checks.spreads('telling', 'experiment, metric') }},

{{ checks.discoveries('spreads', 'metric') }},

emptiest as (
    select experiment, metric, arg_max(arm, (mean, arm)) as arm from telling
    group by experiment, metric
)

select
    *,
    format('{} is empty for {:.1f}% of arm {}, ', metric, 100 * highest_mean, arm)
    || format('and for {:.1f}% of another', 100 * lowest_mean)
    || advice(
        is_discovery, 'If those values were lost, the lift is biased: mend the logging or the join before using it.'
    ) as detail
from discoveries
inner join emptiest using (experiment, metric)
