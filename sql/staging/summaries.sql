-- What does the input say about each arm, whatever its shape?
-- One row an experiment, chosen metric, arm, time and segment.
--
-- @kind scratch
-- @audit conflicting_rows
-- @audit unsound_times
-- @audit repeated_tests
-- @audit segment_totals
-- @audit exceeded_limits
-- @audit unknown_metrics
--
-- instant: the time in days, since 1970 if it is a date
-- repeats: rows of input that only said the same again
{% import 'staging.jinja' as staging %}
{% for name, metric in source.unit_metrics.items() %}
{% set n = loop.index0 %}
{% set sd = 'sqrt(coalesce(variance_%d, 0))' % n %}
{% set sides = (['denominator'] if metric.is_ratio else []) + (['pre'] if metric.pre_period else []) %}
select
    experiment,
    {{ name | literal }} as metric,
    arm,
    cohort as instant,
    segment,
    units_{{ n }} as units,
    steady(mean_{{ n }}, abs(mean_{{ n }})) as mean,
    steady(variance_{{ n }}, variance_{{ n }}) as variance,
    if(variance_{{ n }} > 0, steady(
        cubes_{{ n }} - 3 * offset_{{ n }} * variance_{{ n }} * (1 - 1 / units_{{ n }}) - offset_{{ n }} ^ 3,
        1e4 * {{ sd }} ^ 3
    ), 0) as third_moment,
{% for side in sides %}
    steady({{ side }}_mean_{{ n }}, abs({{ side }}_mean_{{ n }})) as {{ side }}_mean,
    steady({{ side }}_variance_{{ n }}, {{ side }}_variance_{{ n }}) as {{ side }}_variance,
    steady({{ side }}_covariance_{{ n }}, {{ sd }} * sqrt({{ side }}_variance_{{ n }})) as {{ side }}_covariance,
{% endfor %}
{% if sides[1:] %}
    steady(pre_denominator_covariance_{{ n }}, sqrt(pre_variance_{{ n }} * denominator_variance_{{ n }}))
        as pre_denominator_covariance,
{% endif %}
{% if metric.trigger %}
    untriggered_units_{{ n }} as untriggered_units,
{% for total in ['untriggered_total'] + ['untriggered_denominator_total'] * metric.is_ratio %}
    steady({{ total }}_{{ n }}, abs({{ total }}_{{ n }})) as {{ total }},
{% endfor %}
{% endif %}
    0 as repeats
from {{ ref('unit_moments') }}
union all by name
-- An arm whose units were all left out is still an arm.
select experiment, {{ name | literal }} as metric, arm, floor(first_instant) as instant, 0 as units, 0 as repeats
from {{ ref('recorded_arms') }}
anti join {{ ref('unit_moments') }} using (experiment, arm)
where arm is not null
union all by name
{% endfor %}
select
    experiment,
    metric,
    arm,
    instant,
    segment,
    {{ staging.moments | join(', ') }},
{% if source.is_upworthy %}
    0 as repeats
from summary_rows
{% else %}
    cast(sum(row_count) - max(row_count) as bigint) as repeats
from summary_rows
where (units = 0 or mean is not null)
{% if settings.only_metrics %}
    and metric in {{ settings.only_metrics | literal }}
{% endif %}
group by all
{% endif %}
