-- Which arm wins on half the traffic, and how does it do on the other half?
-- One row per lineup and replicate. Lifts and differences are signed so that positive is better.
--
-- @kind scratch
--
-- replicate: which of the random deals it is, from 1
-- position: the winner's
-- is_significant: on the selected half: by the readout's test against a control, or else by a plain test of the
--   winner against all the other arms
-- held_out_noise: the squared standard error of held_out_estimate
-- wins_again: it is also the best arm of the held-out half, counting the control
with {{ deals.scored(ref('dealable_arms'), [0.5]) }}

select
    lineup, replicate, position, is_significant, wins_again,
    selected_units, selected_estimate, selected_average, selected_baseline, selected_difference, selected_lift,
    selected_z, held_out_estimate, held_out_baseline, held_out_difference, held_out_lift, held_out_noise
from scored
