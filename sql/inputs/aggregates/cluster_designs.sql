-- Were whole clusters of units randomised together, as the aggregate records?
-- One row per experiment and arm whose units name a cluster.
--
-- @kind scratch
select distinct experiment, arm, clusters, is_clustered, clustered_units
from {{ ref('summary_rows') }}
where clusters is not null
order by experiment, arm
