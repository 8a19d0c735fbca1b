-- What lifts did winners show and keep, at each selection share?
-- One row per lineup, selection share and replicate.
--
-- @kind view
--
-- selection_share: the share of each arm's units that picked the winner
select * from {{ ref('uneven_winners') }}
union all
select 0.5 as selection_share, lineup, replicate, {{ deals.lifts }} from {{ ref('winners') }}
