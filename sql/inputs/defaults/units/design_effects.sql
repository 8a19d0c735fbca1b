-- How many times larger is the variance of a mean when clusters are counted, not units?
-- One row per experiment and metric that was randomised by cluster.
--
-- @kind scratch
select '' as experiment, '' as metric, 0e0 as design_effect
where false
