-- Which arm wins on half the traffic, and how does it do on the other half?
-- One row a lineup and replicate. Lifts and differences are signed so that positive is better.
--
-- @kind scratch
--
-- position: the winner's place in the lineup's lists
-- is_significant: on the selection part: by the readout's test against a control, or else by the
--   naive test of the winner against all other arms
-- wins_again: it is also the best arm of the held-out part, counting the control
{% import 'deals.jinja' as deals %}
select
    lineup, replicate, position, is_significant, wins_again,
    selected_arm_units, selected_arm_mean, selected_average, selected_baseline, selected_difference, selected_lift,
    held_out_arm_units, held_out_arm_mean, held_out_baseline, held_out_difference, held_out_lift
from ({{ deals.winners(ref('lineups'), 0.5) }})
