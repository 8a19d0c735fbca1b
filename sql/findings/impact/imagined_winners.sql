-- Which arm wins each imagined re-run, and how does it do on fresh traffic?
-- One row per lineup, re-run and selection share, as in `winner_lifts`.
--
-- @kind view
--
-- selection_share: 0.5, 0.7 or 1. Half of a re-run of twice the size is all of the experiment's traffic
with {{ deals.scored(ref('imagined_arms'), 'if(size = 1, [0.5, 0.7], [0.5])', 1, keys='lineup, rerun, size') }}

select
    selection_share * size as selection_share, lineup, is_significant,
    selected_baseline, selected_difference, held_out_baseline, held_out_difference
from scored
