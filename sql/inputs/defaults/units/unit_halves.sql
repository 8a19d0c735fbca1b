-- What did units do soon after they entered, and what later? The line is half the experiment's length.
-- One row per experiment, metric and arm. Empty unless unit rows have ids and times.
--
-- @kind scratch
--
-- early_days: the days after its entry in which a unit's events count as early
-- early: the sum of the early values; early_late is the sum over units of their early total times their late one
select
    '' as experiment, '' as metric, '' as arm, 0e0 as early_days,
    0e0 as early, 0e0 as late, 0e0 as early_early, 0e0 as early_late, 0e0 as late_late
where false
