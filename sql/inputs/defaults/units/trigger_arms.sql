-- How many of each arm's units triggered, and how did the rest do?
-- One row per experiment, triggered metric and arm. Empty without unit rows, or an aggregate of them.
--
-- @kind scratch
--
-- trigger_mean: the share of its units that triggered
-- rest_mean: the mean outcome of those that did not
-- trigger_spread: the variance of trigger_mean, times the units or clusters that were randomised; so is rest_spread
select
    '' as experiment, '' as metric, '' as arm,
    0e0 as trigger_mean, 0e0 as trigger_spread, 0e0 as rest_mean, 0e0 as rest_spread
where false
