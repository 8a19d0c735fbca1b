-- What does the input say about each arm, whatever its shape?
-- One row an experiment, chosen metric, arm, time and segment.
--
-- @kind scratch
-- @audit divided_experiments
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
{% set sd = 'sqrt(coalesce(variance, 0))' %}
{% set sizes = {
    'third_moment': '1e4 * %s ^ 3' % sd,
    'denominator_covariance': sd ~ ' * sqrt(denominator_variance)',
    'pre_covariance': sd ~ ' * sqrt(pre_variance)',
    'pre_denominator_covariance': 'sqrt(pre_variance * denominator_variance)',
} %}
with recorded as (
    select
        experiment, metric, arm, instant, segment, assigned_units, empty_units,
        {{ staging.moments | join(', ') }},
{% if source.unit_metrics %}
        0 as repeats
    from {{ ref('unit_summaries') }}
{% elif source.is_upworthy %}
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
)

select
    experiment, metric, arm, instant, segment, assigned_units, empty_units,
{% for moment in staging.moments %}
{% if source.is_from_units and not moment.endswith('units') %}
    steady({{ moment }}, {{ sizes.get(moment, 'abs(%s)' % moment) }}) as {{ moment }},
{% else %}
    {{ moment }},
{% endif %}
{% endfor %}
    repeats
from recorded
where arm is not null
