-- What are the moments of each arm's units, or of its clusters where those were randomised?
-- One row per experiment, arm, cohort and segment, with the nth metric's moments as units_n, mean_n, and so on.
--
-- @kind scratch
with centres as (
    -- Cubes are summed about a centre near the mean: about zero, they would lose their digits.
    select
{% for _ in source.unit_metrics %}
        avg(outcome_{{ loop.index0 }}) as centre_{{ loop.index0 }},
{% endfor %}
        experiment
    from {{ ref('randomised_units') }}
    group by experiment
)

select
{% for metric in source.unit_metrics.values() %}
{% set n = loop.index0 %}
{% set has_base = metric.is_ratio or 'cluster' in source.roles %}
{% set deviation = '(outcome_%d - centre_%d)' % (n, n) %}
    count(outcome_{{ n }}) as units_{{ n }},
    avg(outcome_{{ n }}) as mean_{{ n }},
    var_samp(outcome_{{ n }}) as variance_{{ n }},
    avg({{ deviation }}) as shift_{{ n }},
    avg({{ deviation }} * {{ deviation }} * {{ deviation }}) as cubes_{{ n }},
    cast(sum(empty_{{ n }}) as bigint) as empty_units_{{ n }},
{% if has_base %}
    avg(base_{{ n }}) as denominator_mean_{{ n }},
    var_samp(base_{{ n }}) as denominator_variance_{{ n }},
    covar_samp(outcome_{{ n }}, base_{{ n }}) as denominator_covariance_{{ n }},
{% endif %}
{% if metric.pre_period %}
    avg(before_{{ n }}) as pre_mean_{{ n }},
    var_samp(before_{{ n }}) as pre_variance_{{ n }},
    covar_samp(outcome_{{ n }}, before_{{ n }}) as pre_covariance_{{ n }},
{% endif %}
{% if has_base and metric.pre_period %}
    covar_samp(base_{{ n }}, before_{{ n }}) as pre_denominator_covariance_{{ n }},
{% endif %}
{% if metric.trigger %}
    count(case when triggered_{{ n }} = 0 then untriggered_{{ n }} end) as untriggered_units_{{ n }},
    coalesce(sum(untriggered_{{ n }}), 0) + sum(pretrigger_{{ n }}) as untriggered_total_{{ n }},
{% endif %}
{% if metric.is_ratio and metric.trigger %}
    coalesce(sum(untriggered_base_{{ n }}), 0) as untriggered_denominator_total_{{ n }},
{% endif %}
{% endfor %}
    count(*) as assigned_units,
    units.experiment,
    units.arm,
    units.cohort,
    units.segment
from {{ ref('randomised_units') }} as units
inner join centres on units.experiment = centres.experiment
group by units.experiment, units.arm, units.cohort, units.segment
