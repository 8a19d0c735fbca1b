-- What does the prior make of each arm, on all its traffic?
-- One row per arm of a metric that has a prior. Estimates and lifts are signed so that higher is better.
--
-- @kind scratch
with with_prior as (
    select steady_arms.* from {{ ref('steady_arms') }}
    inner join {{ ref('lineups') }} using (lineup)
    semi join {{ ref('priors') }} using (metric)
),

{{ priors.under('posterior_intervals', 'with_prior', ref('priors')) }}

select * exclude (metric, replicate) from under_prior
