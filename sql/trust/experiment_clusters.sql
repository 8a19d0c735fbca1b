-- How many clusters has each experiment, and were they what was randomised?
-- One row per experiment in `cluster_designs`, with its columns.
--
-- @kind view
select
    experiment,
    bool_or(is_clustered) as is_clustered,
    sum(clusters) as clusters,
    sum(clustered_units) as clustered_units
from {{ ref('cluster_designs') }}
group by experiment
