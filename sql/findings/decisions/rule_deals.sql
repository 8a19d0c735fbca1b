-- On which results are decision rules tried? It has nothing from a held-out half, so no rule can peek.
-- One row per trusted lineup and replicate, about its best treatment. Replicate 0 is all of the traffic, where a lift
-- can be promised. The others are selected halves, as many as give the largest metric 20,000 deals. `rule_arms` has
-- every arm.
--
-- @kind scratch
--
-- selected_z: like the readout's test, it allows for the noise that declared A/A tests show
with {{ deals.needed(ref('trusted_lineups'), 20000) }},

wholes as (
    select
        lineup, 0 as replicate, position, prob_better,
        promised_lift,
        lift as apparent_lift,
        z as selected_z,
        {{ effects.is_significant() }} as is_significant
    from {{ ref('effects') }}
    inner join (select lineup, position, prob_better, lift as promised_lift from {{ ref('arm_posteriors') }})
        using (lineup, position)
    inner join {{ ref('thresholds') }} using (lineup)
    semi join {{ ref('promisable_lineups') }} using (lineup)
    where is_best
),

results as (
    from wholes
    union all by name
    select judged_deals.* from {{ ref('judged_deals') }}
    inner join needed on replicate <= replicates
)

select
    lineup, replicate, trusted_lineups.metric, experiment, direction, has_control,
    critical_z / sqrt(dispersion) as critical_z,
    position, is_significant, prob_better, promised_lift, apparent_lift,
    results.selected_z / sqrt(dispersion) as selected_z
from results
inner join {{ ref('trusted_lineups') }} using (lineup)
inner join {{ ref('thresholds') }} using (lineup)
inner join {{ ref('noise_factors') }} on trusted_lineups.metric = noise_factors.metric
where has_level
