-- When one large arm is dealt into several, how good does the best of them look?
-- One row per large arm, replicate and number of parts. Large is 6,000 units or, in a history where few arms
-- reach that, the larger half.
--
-- @kind view
--
-- arms: the number of parts, from 2 to 12
-- tail_z: a z-score that is accurate in the tail even where conversions are few
with sizes as (
    select
        metric,
        if(
            count(distinct lineup) filter (where units >= 6000) >= {{ settings.min_experiments }},
            6000,
            greatest(least(median(units), 6000), 24)
        ) as large
    from {{ ref('history_arms') }}
    group by metric
),

large_arms as (
    select history_arms.* from {{ ref('history_arms') }}
    inner join sizes using (metric)
    where units >= large and unit_variance(family, estimate, variance) > 0
),

{{ deals.replicated('large_arms', 15000) }},

-- The parts are the arms of an experiment with no control, whose average is the whole arm's estimate.
best_parts as (
    select
        lineup, family, direction, variance,
        purpose_key('identical', replicate) as purpose,
        variance as other_variance,
        replicated.units as total_units,
        replicated.estimate as average,
        cast(null as double) as control_units,
        cast(null as double) as control_estimate,
        unnest(
            best_parts(key, purpose, units, estimate, given_variance(family, variance), direction),
            recursive := true
        )
    from replicated
),

compared as (
    select
        *,
        {{ effects.gain(has_lift='true') }},
        {{ effects.test() }}
    from best_parts
)

select
    lineup, arms, z, lift,
    if(family = 'count', direction * likelihood_z(units, estimate, other_units, other_estimate), z) as tail_z
from compared
