-- Which estimate of the winner's mean best predicts the held-out half: a core one, or one from a prior over lifts?
-- One row per metric, slice and estimator. All are scored on the same deals of all experiments, trusted or not.
--
-- @kind finding
-- @needs trusted_history
--
-- estimator: overlift, normal_prior, fixed_prior, and the three in `estimators`
-- slice: all winners, or the significant ones
-- experiments: the experiments behind the row
-- relative_bias: the mean error over the mean held-out value; positive flatters the winner
-- rmse: the root mean squared error, in the metric's units
-- excess_mse: the mean squared error, less the held-out half's own noise
-- error_ratio: excess_mse over that of the observed mean; NULL where that can't be told from zero
-- rank: by mean squared error, from 1
{% set from_priors = ['overlift', 'normal_prior', 'fixed_prior'] %}
with promised as (
    select
        lineup, replicate,
{% for name in from_priors %}
        any_value(direction * estimate) filter (where estimator = '{{ name }}') as {{ name }},
{% endfor %}
    from {{ ref('winner_posteriors') }}
    inner join {{ ref('lineups') }} using (lineup)
    group by lineup, replicate
),

predictions as (
    select * from {{ ref('core_predictions') }}
    inner join promised using (lineup, replicate)
),

{{ scoring.scores('predictions', from_priors + ['observed', 'test_average', 'beta_binomial'], has_mae=false) }}

select
    metric, slice, estimator, experiments, columns('^relative_bias'), rmse, excess_mse,
{% for end in ['', '_low', '_high'] %}
    if(has_ratio, error_ratio{{ end }}, null) as error_ratio{{ end }},
{% endfor %}
    rank() over (partition by metric, slice order by rmse) as rank
from scores
order by metric, slice, rank, estimator
