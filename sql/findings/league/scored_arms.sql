-- What does each arm show on each half of each deal?
-- One row per arm of `league_arms` and replicate.
--
-- @kind scratch
{% import 'deals.jinja' as deals %}
with {{ deals.dealt(ref('league_arms'), 0.5, 'replicates') }}

select
    lineup, replicate, position, is_control, family, direction, variance, key,
    selected_units, selected_estimate, held_out_estimate
from dealt
