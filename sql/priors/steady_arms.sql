-- What does a prior see of each arm, on all its traffic?
-- One row per row of `estimates`, less the lineups whose units all have one value.
--
-- @kind scratch
--
-- replicate: 0, since this is no deal
-- signed_estimate: the estimate, signed so that higher is better
-- steady_error: its standard error in the prior's likelihood
with directed as (
    select estimates.*, direction
    from {{ ref('estimates') }}
    inner join {{ ref('metrics') }} using (metric)
),

{{ priors.steadied('directed') }}

select *, 0 as replicate from steadied
