-- What does the prior make of each arm, on all its traffic?
-- One row a lineup and arm, in metrics that have a prior. Means and lifts are signed so that higher is better.
--
-- @kind scratch
{% import 'priors.jinja' as priors %}
with packed as (
    select metric, kind, {{ priors.packed() }} as packed from {{ ref('kinded_lineups') }}
    semi join {{ ref('priors') }} using (metric)
)

{{ priors.under('posterior_intervals', 'packed', ref('priors')) }}
