-- Which priors did an earlier report fit? `--history` supplies its table `priors`.
-- One row per metric, kind and component.
--
-- @kind given
select
    '' as metric, '' as kind, 0e0 as centre, 0e0 as spread, 0e0 as shared, 0e0 as weight,
    0e0 as typical_baseline, 0e0 as elasticity, 0e0 as resolution, 1 as direction, 0 as experiments
where false
