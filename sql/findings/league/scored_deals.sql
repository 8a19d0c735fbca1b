-- On which deals are the priors and the decision rules scored?
-- One row a lineup and replicate: the first of `decisions`, with every arm's means on both halves. A history of
-- over 5,000 experiments needs fewer replicates to reach 100,000 deals.
--
-- @kind scratch
--
-- position: the winner's place in the lineup's lists
{% import 'deals.jinja' as deals %}
{% import 'priors.jinja' as priors %}
with scored as (
    select * from {{ ref('kinded_lineups') }}
    semi join {{ ref('prior_kinds') }} using (metric)
)

select
    lineup, replicate, metric, kind, fold, direction, has_control, has_lift, average, variances, position, is_significant,
    selected_units, selected_means, selected_total_units, selected_average, selected_baseline, selected_z,
    held_out_units, held_out_means, held_out_baseline
from ({{ deals.winners('scored', 0.5, priors.replicates('scored', 100000)) }})
