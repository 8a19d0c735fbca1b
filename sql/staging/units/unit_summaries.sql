-- What are the moments of each arm's units, metric by metric?
-- One row an experiment, metric, arm, cohort and segment. An arm with no counted unit has one row, as have the
-- rows with no arm.
--
-- @kind view
--
-- assigned_units: the units that entered, whether or not they triggered the metric or have a value for it
-- empty_units: those with no value
{% import 'staging.jinja' as staging %}
with cells as (
    select
        recorded.experiment as recorded_experiment,
        recorded.arm as recorded_arm,
        case when moments.arm is null then floor(first_instant) else cohort end as instant,
        moments.*
    from {{ ref('recorded_arms') }} as recorded
    left join {{ ref('unit_moments') }} as moments
        on recorded.experiment = moments.experiment and recorded.arm = moments.arm
)

{% for name, metric in source.unit_metrics.items() %}
{% set n = loop.index0 %}
select
    recorded_experiment as experiment,
    {{ name | literal }} as metric,
    recorded_arm as arm,
    instant,
    segment,
    coalesce(units_{{ n }}, 0) as units,
    mean_{{ n }} as mean,
    variance_{{ n }} as variance,
    case
        when variance_{{ n }} > 0
            then cubes_{{ n }} - 3 * offset_{{ n }} * variance_{{ n }} * (1 - 1 / units_{{ n }}) - pow(offset_{{ n }}, 3)
        when arm is not null then 0
    end as third_moment,
{% for moment in staging.further_moments[1:] %}
{% set type = 'bigint' if moment.endswith('units') else 'double' %}
    cast({{ '%s_%d' % (moment, n) if staging.has_moment(metric, moment) else 'null' }} as {{ type }}) as {{ moment }},
{% endfor %}
    coalesce(assigned_units, 0) as assigned_units,
    coalesce(empty_units_{{ n }}, 0) as empty_units
from cells
{{ 'union all' if not loop.last }}
{% endfor %}
