-- What would each arm show with its largest values capped?
-- One row per experiment, arm and metric that is not 0 or 1. The cap is the 99th percentile of the experiment's
-- non-zero sizes, or the fourth largest if that is lower. Both sides of a ratio are scaled together.
--
-- @kind scratch
--
-- largest: the size of the arm's largest value
-- pull: how far that one value, by exceeding the cap, moves the arm's mean
-- capped_noise: the squared standard error of capped_mean
select
    '' as experiment, '' as metric, '' as arm, 0e0 as cap, 0e0 as largest,
    0e0 as mean, 0e0 as capped_mean, 0e0 as capped_noise, 0e0 as pull
where false
