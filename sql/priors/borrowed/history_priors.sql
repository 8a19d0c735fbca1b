-- Which priors did an earlier report fit? `--history` supplies its table `priors`, through the macro whole_priors.
-- One row per metric, kind and component.
--
-- @kind given
select '' as metric, '' as kind, 0 as experiments
where false
