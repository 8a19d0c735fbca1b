-- Which metrics does an earlier report know? `--history` supplies its table `metrics`.
-- One row per metric.
--
-- @kind given
select '' as metric, 1 as direction, false as is_binary
where false
