-- Is there a reason to doubt a new experiment's promise?
-- One row per experiment and metric that has one, with the gravest.
--
-- @kind view
--
-- caution: a sentence
with {{ priors.under('prior_surprise', ref('steady_arms'), ref('priors')) }},

checks as (
{% for check in models_in('trust/assignment') %}
    select * from {{ ref(check.name) }}
    union all by name
{% endfor %}
    select * from {{ ref('check_empty_values') }}
    union all by name
    select * from {{ ref('check_randomisation_unit') }}
),

cautions as (
    select experiment, metrics.metric, 1 as gravity, 'Don''t rely on this experiment. ' || detail as caution
    from checks
    cross join {{ ref('metrics') }}
    where verdict = 'fail'
    union all
    select experiment, metric, 1.5 as gravity, 'This is a declared A/A test, so its true lift is zero.' as caution
    from {{ ref('lineups') }}
    where is_declared_aa
    union all
    select experiment, metrics.metric, 2.5 as gravity, 'Warning: ' || detail as caution
    from checks
    inner join {{ ref('metrics') }} on coalesce(checks.metric, metrics.metric) = metrics.metric
    where verdict = 'warn'
    union all
    select
        experiment, effects.metric, 2 as gravity,
        format('Arm {} has an implausible lift for this history: check the logging first.', arm) as caution
    from under_prior
    inner join {{ ref('effects') }} using (lineup, position)
    where p_value < 0.001 and lift is not null
    union all
    select distinct
        experiment, metric, 3 as gravity,
        printf(
            'The history''s typical baseline is %.3g, far from this one, so its prior may not fit.', typical_baseline
        ) as caution
    from {{ ref('lineups') }}
    inner join {{ ref('priors') }} using (metric)
    where experiments > 0 and abs(average) / typical_baseline not between 1 / 8 and 8
    union all
    select distinct
        experiment, metric, 3.5 as gravity,
        format('This allows for {:.1f} times the variance of sampling, as A/A tests show.', dispersion) as caution
    from {{ ref('lineups') }}
    inner join {{ ref('priors') }} using (metric)
    where experiments = 0 and dispersion > 1
    union all
    select experiment, metric, 4 as gravity, format('{:,} rows were left out ({}).', row_count, reason) as caution
    from {{ ref('exclusions') }}
    cross join {{ ref('metrics') }}
    where row_count > 0 and reason != 'metric not chosen'
)

select experiment, metric, arg_min(caution, (gravity, caution)) as caution
from cautions
group by experiment, metric
