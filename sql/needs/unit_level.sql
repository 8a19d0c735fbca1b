-- Does the input have a row for each unit or event?
--
-- @kind need
select 'it needs a row for each unit or event' as reason
where {{ (not source.unit_metrics) | literal }}
