-- Which priors are scored on each fold? They see only one selected half of the other folds' trusted experiments.
-- One row per estimator, metric, fold, kind and component, as in `priors`.
--
-- @kind scratch
--
-- estimator: overlift; normal_prior (one normal, fitted); fixed_prior (a normal of mean 0 and sd 5%). The last two
--   are the same for every kind
with {{ priors.steadied(ref('selected_halves')) }},

{{ priors.fitted('steadied', by_fold=true, with_noise=false) }},

normal as (
    select metric, fold, cast([] as varchar[]) as teams, unnest(fit_normal_prior(sampled), max_depth := 2) from samples
    where len(sampled) > 0
),

kinds as (
    select distinct metric, fold, kind from fitted
)

select 'overlift' as estimator, metric, fold, kind, {{ priors.columns }} from fitted
union all
select 'normal_prior' as estimator, metric, fold, kind, {{ priors.columns }}
from normal
inner join kinds using (metric, fold)
union all
select
    'fixed_prior' as estimator, metric, fold, kind,
    0 as centre, 0.05 as spread, shared, weight, teams, {{ priors.traits }}
from normal
inner join kinds using (metric, fold)
