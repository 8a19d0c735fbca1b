-- Has any metric enough trusted experiments to sum up?
--
-- @kind need
-- @needs history
select 'it needs at least {{ settings.min_experiments }} trusted experiments on one metric, A/A tests aside' as reason
where not exists (select 1 from {{ ref('trusted_lineups') }})
