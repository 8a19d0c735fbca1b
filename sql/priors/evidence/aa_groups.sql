-- What real A/A evidence do the trusted experiments hold?
-- One row per metric and group of results that should differ only by sampling.
--
-- @kind view
select experiment, metric, evidence, freedom, statistic, p_value
from {{ ref('alike_arms') }}
semi join {{ ref('trusted_experiments') }} using (experiment)
union all by name
from {{ ref('repeated_pairs') }}
