-- Which estimate of the winner's mean, made on half the traffic, best predicts the other half?
-- One row a metric, estimator and slice. Every decision is scored by itself.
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
{% set estimators = {
    'observed': 'selected_arm_mean',
    'beta_binomial': 'shrunk_mean(selected_arm_mean, selected_arm_units, selected_average, concentration)',
    'test_average': 'selected_average',
} %}
with fitted as (
    select lineup, metric, direction, variances, concentration
    from (select *, fold_of(experiment, 2) as fold from {{ ref('history_lineups') }})
    inner join {{ ref('shrinkage_fits') }} using (metric, fold)
),

by_verdict as materialized (
    select
        lineup, is_significant,
        any_value(metric) as metric,
        count(*) as decisions,
        sum(abs(held_out_arm_mean)) as level,
        sum(mean_noise(held_out_arm_units, held_out_arm_mean, variances[position])) as noise,
        {% for name, estimate in estimators.items() %}
        sum(direction * ({{ estimate }} - held_out_arm_mean)) as {{ name }}_error,
        sum(abs({{ estimate }} - held_out_arm_mean)) as {{ name }}_distance,
        sum(pow({{ estimate }} - held_out_arm_mean, 2)) as {{ name }}_square,
        {% endfor %}
    from {{ ref('decisions') }}
    inner join fitted using (lineup)
    group by lineup, is_significant
),

by_experiment as materialized (
    select metric, slice, sum(columns(* exclude (lineup, is_significant, metric, slice)))
    from by_verdict
    inner join (values ('all'), ('significant')) as slices (slice) on slice = 'all' or is_significant
    group by metric, slice, lineup
)

{% for name in estimators %}
select
    metric,
    '{{ name }}' as estimator,
    slice,
    count(*) as experiments,
    {{ intervals.ratio('relative_bias', name ~ '_error', 'level') }},
    sqrt(sum({{ name }}_square) / sum(decisions)) as rmse,
    sum({{ name }}_distance) / sum(decisions) as mae,
    sum({{ name }}_square - noise) / sum(decisions) as excess_mse
from by_experiment
group by metric, slice
having count(*) >= fewest_experiments()
{{ 'union all' if not loop.last }}
{% endfor %}
order by metric, slice, estimator
