-- What does the prior make of each arm, on all its traffic?
-- One row per arm of a metric that has a prior. Estimates and lifts are signed so that higher is better.
--
-- @kind scratch
with {{ priors.under('posterior_intervals', ref('steady_arms'), ref('priors')) }}

select * exclude (metric, replicate) from under_prior
