-- Which arm wins on 30% of the traffic, or on 70%, and how does it do on the rest?
-- One row per lineup of a history, selection share and replicate, as in `winners`.
--
-- @kind scratch
with {{ deals.scored(ref('history_arms'), [0.3, 0.7]) }}

select selection_share, lineup, replicate, {{ deals.lifts }} from scored
