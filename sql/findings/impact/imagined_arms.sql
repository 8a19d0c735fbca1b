-- What might each trusted experiment record if it were run again, with true lifts drawn from a prior? That prior has
-- seen only the selected halves of the other folds. Only the arms' sizes and their level come from the experiment.
-- One row per arm, re-run and size, as in `dealable_arms`. There are about 20,000 re-runs per metric.
--
-- @kind scratch
--
-- rerun: its number, from 1
-- size: 1, or 2 for a re-run with twice the units
with sampled as (
    select lineup, metric from {{ ref('trusted_lineups') }}
    where draw <= {{ priors.most_experiments }}
),

{{ deals.replicated('sampled', 20000) }},

reruns as (
    select steady_arms.* exclude (replicate), replicated.replicate
    from {{ ref('steady_arms') }}
    inner join replicated using (lineup)
),

fitted as (
    select * from {{ ref('selection_priors') }}
    where estimator = 'overlift'
),

{% set key = ", draw_key(%d, 'imagined fold ' || fold, metric, kind_name)" % settings.seed %}
{{ priors.under('prior_draws', 'reruns', 'fitted', 'metric, fold', extra=key) }}

select
    lineup, position, is_control, family, direction, variance, other_variance, has_control, has_level, critical_z, size,
    replicate as rerun,
    xor(key, cast(replicate as ubigint)) as key,
    recorded.units * size as units,
    noisy_mean(family, direction * true_mean, recorded.units * size, variance, noise) as estimate
from under_prior
inner join {{ ref('dealable_arms') }} as recorded using (lineup, position)
cross join (values (1), (2)) as sizes (size)
where has_level
