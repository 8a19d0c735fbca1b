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
{% import 'intervals.jinja' as intervals %}
with promised as (
    select
        lineup, replicate,
        {% for name in ['overlift', 'normal_prior', 'fixed_prior'] %}
        any_value(estimate) filter (where estimator = '{{ name }}') as {{ name }},
        {% endfor %}
    from {{ ref('winner_posteriors') }}
    group by lineup, replicate
),

predictions as (
    select
        lineup, metric, is_significant, overlift, normal_prior, fixed_prior,
        direction * held_out_estimate as truth,
        held_out_noise as noise,
        direction * selected_estimate as observed,
        direction * selected_average as test_average,
        direction * shrunk_mean(selected_estimate, selected_units, selected_average, concentration) as beta_binomial,
        pow(observed - truth, 2) - noise as observed_excess
    from {{ ref('scored_deals') }}
    inner join promised using (lineup, replicate)
    inner join {{ ref('lineup_fits') }} using (lineup)
),

by_experiment as (
    select
        metric, slice, estimator,
        count(*) as deals,
        total(abs(truth)) as level,
        total(prediction - truth) as error,
        total(pow(prediction - truth, 2)) as square,
        square - total(noise) as excess,
        total(observed_excess) as observed_excess
    from predictions
    unpivot (prediction for estimator in (overlift, normal_prior, fixed_prior, observed, test_average, beta_binomial))
    inner join (values ('all'), ('significant')) as slices (slice) on slice = 'all' or is_significant
    group by metric, slice, estimator, lineup
)

select
    metric, slice, estimator,
    count(*) as experiments,
    {{ intervals.ratio('relative_bias', 'error', 'level') }},
    sqrt(total(square) / sum(deals)) as rmse,
    total(excess) / sum(deals) as excess_mse,
    {% for end, side in [('', 0), ('_low', -1), ('_high', 1)] %}
    if(clustered_limit(observed_excess, deals, -1) > 0, clustered_limit(excess, observed_excess, {{ side }}), null)
        as error_ratio{{ end }},
    {% endfor %}
    rank() over (partition by metric, slice order by rmse) as rank
from by_experiment
group by metric, slice, estimator
having count(*) >= fewest_experiments()
order by metric, slice, rank, estimator
