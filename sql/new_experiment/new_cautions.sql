-- Is there a reason to doubt a new experiment's promise?
-- One row an experiment and metric that has one, with the gravest.
--
-- @kind scratch
--
-- caution: a sentence
{% import 'priors.jinja' as priors %}
with known as materialized (
    select lineups.* exclude (direction, metric), lineups.metric as own_metric, history_metric as metric, matched.direction
    from {{ ref('kinded_lineups') }} as lineups
    inner join {{ ref('matched_metrics') }} as matched using (metric)
    where experiments is not null
),

striking as (
    -- Only a gap of several standard errors can be implausible, and asking loads SciPy.
    select metric, kind, {{ priors.packed() }} as packed from known
    where has_lift and list_max(means) - list_min(means) > 4 * list_min(steady_errors(units, means, variances))
),

cautions as (
    {% for check in ['check_sample_ratio', 'check_contamination'] %}
    select experiment, metrics.metric, 1 as gravity, 'Don''t rely on this experiment. ' || detail as caution
    from {{ ref(check) }}
    cross join {{ ref('metrics') }} as metrics
    where verdict = 'fail'
    union all
    {% endfor %}
    select
        experiment, own_metric as metric, 2 as gravity,
        format('Arm {} has an implausible lift for this history: check the logging first.', arms[position]) as caution
    from ({{ priors.under('prior_surprise', 'striking', ref('priors')) }})
    inner join known using (lineup)
    where p_value < 0.001 and (position > 1 or not has_control)
    union all
    select
        experiment, own_metric as metric, 3 as gravity,
        printf('The history''s typical baseline is %.3g, far from this one, so its prior may not fit.', typical_baseline)
            as caution
    from known
    inner join (select distinct metric, typical_baseline from {{ ref('priors') }}) using (metric)
    where abs(average) / typical_baseline not between 1 / 8 and 8
    union all
    select experiment, metric, 4 as gravity, format('{:,} rows were left out ({}).', row_count, reason) as caution
    from {{ ref('exclusions') }}
    cross join {{ ref('metrics') }}
    where row_count > 0 and reason != 'metric not chosen'
)

select experiment, metric, arg_min(caution, (gravity, caution)) as caution
from cautions
group by experiment, metric
