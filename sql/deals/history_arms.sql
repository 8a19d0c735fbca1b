-- Which arms belong to a metric with enough experiments to summarise?
-- One row per arm of `history_lineups`, as in `dealable_arms`.
--
-- @kind view
select * from {{ ref('dealable_arms') }}
semi join {{ ref('history_lineups') }} using (lineup)
