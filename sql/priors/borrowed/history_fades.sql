-- How much of a mid-test promise lasted, in an earlier report? `--history` supplies its table `promise_fade`.
-- One row per metric.
--
-- @kind given
select '' as metric, 0e0 as halfway_day, 0e0 as last_day, 0e0 as kept, 0e0 as kept_low, 0e0 as kept_high
where false
