-- What did a simulation draw each row from? Only the demo has such rows.
-- One row per row of input.
--
-- @kind given
select '' as experiment, '' as metric, '' as arm, 0 as units, 0e0 as true_mean
where false
