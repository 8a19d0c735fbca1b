-- How did the units of one experiment fare in each arm of another that ran at the same time?
-- One row per experiment, other experiment, metric, arm and other arm. Empty unless unit rows have ids.
--
-- @kind scratch
select
    '' as experiment, '' as other_experiment, '' as metric, '' as arm, '' as other_arm, 0 as units,
    0e0 as mean, 0e0 as variance, 0e0 as denominator_mean, 0e0 as denominator_variance, 0e0 as denominator_covariance
where false
