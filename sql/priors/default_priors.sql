-- What is the prior of a metric with no history? It comes from public data, and scales with a test's own noise.
-- One row per metric and component, as in `priors`.
--
-- @kind view
with defaults as (
    select metric, direction, dispersion as measured, unnest(default_prior(metric), max_depth := 2)
    from {{ ref('metrics') }}
    inner join {{ ref('noise_factors') }} using (metric)
)

select
    * exclude (measured) replace (measured as dispersion, measured as most_dispersion),
    cast([] as varchar[]) as teams,
    0 as experiments
from defaults
