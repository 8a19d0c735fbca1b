-- What lifts did winners show and keep, at each selection share?
-- One row per lineup, selection share and replicate.
--
-- @kind view
--
-- selection_share: the share of each arm's units that picked the winner
select * from {{ ref('uneven_winners') }}
union all
select
    0.5 as selection_share, lineup, replicate, is_significant, wins_again,
    selected_baseline, selected_difference, held_out_baseline, held_out_difference
from {{ ref('winners') }}
