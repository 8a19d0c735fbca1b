-- Which estimate of the winner's mean, made on half the traffic, best predicts the other half?
-- One row per metric, estimator and slice. Every decision is scored by itself.
--
-- @kind finding
-- @needs history
--
-- estimator: observed (the winner's own mean), test_average (its experiment's), or beta_binomial (between
--   them, by `shrinkage_fits`; for a metric that is a mean, the normal counterpart)
-- slice: all winners, or the significant ones
-- experiments: the experiments behind the row
-- relative_bias: the mean error over the mean held-out value; positive flatters the winner
-- rmse: the root mean squared error, in the metric's units
-- mae: the mean absolute error
-- excess_mse: the mean squared error, less the held-out half's own noise
{% import 'intervals.jinja' as intervals %}
{% set estimators = ['observed', 'beta_binomial', 'test_average'] %}
with predictions as (
    select
        lineup, is_significant, direction,
        held_out_estimate as truth,
        held_out_noise as noise,
        selected_estimate as observed,
        shrunk_mean(selected_estimate, selected_units, selected_average, concentration) as beta_binomial,
        selected_average as test_average
    from {{ ref('winners') }}
    inner join {{ ref('lineup_fits') }} using (lineup)
),

by_verdict as (
    select
        lineup, is_significant,
        count(*) as decisions,
        total(abs(truth)) as level,
        total(noise) as noise,
{% for name in estimators %}
        total(direction * ({{ name }} - truth)) as {{ name }}_error,
        total(abs({{ name }} - truth)) as {{ name }}_distance,
        total(pow({{ name }} - truth, 2)) as {{ name }}_square,
{% endfor %}
    from predictions
    group by lineup, is_significant
),

-- An experiment has at most two rows here, and a sum of two numbers is the same in either order.
by_slice as (
    select lineup, slice, sum(columns(* exclude (lineup, is_significant, slice)))
    from by_verdict
    inner join (values ('all'), ('significant')) as slices (slice) on slice = 'all' or is_significant
    group by lineup, slice
),

by_experiment as (
    select
        metric, slice, decisions, level, noise,
        unnest({{ estimators | literal }}) as estimator,
{% for measure in ['error', 'distance', 'square'] %}
        unnest([{% for name in estimators %}{{ name }}_{{ measure }}{{ ', ' if not loop.last }}{% endfor %}]) as {{ measure }},
{% endfor %}
    from by_slice
    inner join {{ ref('lineups') }} using (lineup)
)

select
    metric, estimator, slice,
    count(*) as experiments,
    {{ intervals.ratio('relative_bias', 'error', 'level') }},
    sqrt(total(square) / sum(decisions)) as rmse,
    total(distance) / sum(decisions) as mae,
    total(square - noise) / sum(decisions) as excess_mse
from by_experiment
group by metric, estimator, slice
having count(*) >= fewest_experiments()
order by metric, slice, estimator
