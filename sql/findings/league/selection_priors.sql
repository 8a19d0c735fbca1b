-- Which priors are scored on each fold? They see only one selection half of the other folds' trusted experiments.
-- One row an estimator, metric, fold, kind and component, as in `priors`.
--
-- @kind scratch
--
-- estimator: overlift; normal_prior (one normal, fitted); fixed_prior (a normal of mean 0 and sd 5%)
{% import 'deals.jinja' as deals %}
{% import 'priors.jinja' as priors %}
with halves as ({{ deals.dealt('(from ' ~ ref('trusted_lineups') ~ ' where draw <= 20000)', 0.5, 1) }}),

gathered as materialized ({{ priors.gathered(priors.other_folds('halves'), 'metric, fold', 'selected_') }})

select 'overlift' as estimator, * from ({{ priors.fitted('gathered', 'metric, fold', ref('prior_kinds')) }})
union all by name
select 'normal_prior' as estimator, metric, fold, unnest(fit_normal_prior(lineups), recursive := true) from gathered
union all by name
select
    'fixed_prior' as estimator, metric, fold,
    0 as centre, 0.05 as spread, 0.5 as shared, 1 as weight, 1 as typical_baseline, 0 as elasticity, 0 as resolution
from gathered
