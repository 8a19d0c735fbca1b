-- Which arm wins each deal of `scored_arms`, and how does it do on the held-out half?
-- One row per lineup and replicate, as in `winners`.
--
-- @kind scratch
{% import 'deals.jinja' as deals %}
with {{ deals.scored(ref('league_arms'), [0.5], 'replicates', keys='lineup, replicates') }}

select
    lineup, replicate, position, is_significant,
    selected_units, selected_estimate, selected_average, selected_difference, selected_z,
    held_out_noise, held_out_estimate, held_out_baseline, held_out_difference
from scored
