-- What does each prior promise for the winner, from the selection half alone?
-- One row an estimator, lineup and replicate. Means and lifts are signed so that higher is better.
--
-- @kind scratch
--
-- baseline: the estimate of the control's true mean, or of the experiment's average
{% import 'priors.jinja' as priors %}
with packed as materialized (
    select metric, fold, kind, {{ priors.packed('selected_', 'replicate', 'position') }} as packed
    from {{ ref('scored_deals') }}
),

for_each as (
    select * from packed
    cross join (select distinct estimator from {{ ref('selection_priors') }})
)

select * exclude (metric, fold)
from ({{ priors.under('posterior_chances', 'for_each', ref('selection_priors'), 'estimator, metric, fold') }})
