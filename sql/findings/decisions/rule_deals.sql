-- On which deals are decision rules back-tested? It has nothing from the held-out half, so no rule can peek.
-- One row per trusted lineup and replicate, about the deal's best treatment. There are as many replicates as give the
-- largest metric 20,000 deals. `rule_arms` has every arm.
--
-- @kind scratch
with {{ deals.needed(ref('trusted_lineups'), 20000) }}

select
    lineup, replicate, metric, experiment, direction, has_control, critical_z,
    position, is_significant, prob_better, promised_lift, apparent_lift, selected_z
from {{ ref('judged_deals') }}
inner join {{ ref('trusted_lineups') }} using (lineup, metric)
inner join {{ ref('thresholds') }} using (lineup)
inner join needed on replicate <= replicates
