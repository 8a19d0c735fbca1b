-- In which experiments do `units` count clusters, because whole clusters were randomised?
-- One row per such experiment.
--
-- @kind view
select distinct experiment from {{ ref('cluster_designs') }}
where clustered_units is not null
