-- On which deals are decision rules back-tested? It has nothing from the held-out half, so no rule can peek.
-- One row a trusted lineup and replicate, as in `judged_deals`: as many replicates as give the largest metric 20,000.
--
-- @kind scratch
{% import 'priors.jinja' as priors %}
select
    lineup, replicate, deals.metric, experiment, arms, keys, deals.direction, deals.has_control, deals.variances,
    critical_z, position, is_significant, prob_better, promised_lift, apparent_lift,
    selected_units, selected_means, selected_z
from {{ ref('judged_deals') }} as deals
inner join {{ ref('trusted_lineups') }} using (lineup)
where replicate <= {{ priors.replicates(ref('trusted_lineups'), 20000) }}
