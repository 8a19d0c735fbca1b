-- How did claimed and honest impact add up over time?
-- One row per metric and month in which a shipped winner's experiment started, with the totals up to its end.
--
-- @kind finding
-- @needs trusted_history
--
-- month: its first day
select * from {{ ref('impact_totals') }}
where month is not null
order by metric, month
