-- What are the moments of each arm's units, metric by metric?
-- One row per experiment, metric, arm, cohort and segment. An arm with no counted unit has one row, as have the
-- rows with no arm.
--
-- @kind view
--
-- assigned_units: the units that entered, whether or not they triggered the metric or have a value for it
-- empty_units: those with no value
{% set metrics = source.unit_metrics.values() | list %}
{% macro of_metric(moment, type) -%}
    case place
{% for metric in metrics %}
{% if staging.has_moment(metric, moment) %}
        when {{ loop.index0 }} then {{ moment }}_{{ loop.index0 }}
{% endif %}
{% endfor %}
        when -1 then cast(null as {{ type }})
    end
{%- endmacro %}
with named as (
    select *
    from (
        values
{% for name in source.unit_metrics %}
        ({{ loop.index0 }}, {{ name | literal }}){{ ',' if not loop.last }}
{% endfor %}
    ) as listed (place, metric)
),

cells as (
    select
        recorded.experiment,
        named.metric,
        recorded.arm,
        case when moments.arm is null then floor(first_instant) else cohort end as instant,
        moments.segment,
{% for moment in ['units', 'empty_units', 'mean', 'variance', 'cubes', 'shift'] + staging.further_moments[1:] %}
        {{ of_metric(moment, 'bigint' if moment.endswith('units') else 'double') }} as {{ moment }},
{% endfor %}
        assigned_units
    from {{ ref('recorded_arms') }} as recorded
    left join {{ ref('unit_moments') }} as moments
        on recorded.experiment = moments.experiment and recorded.arm = moments.arm
    cross join named
)

select
    experiment, metric, arm, instant, segment,
    coalesce(units, 0) as units,
    mean,
    variance,
    case
        when variance > 0 then cubes - 3 * shift * variance * (1 - 1 / units) - pow(shift, 3)
        when assigned_units is not null then 0
    end as third_moment,
    {{ staging.further_moments[1:] | join(', ') }},
    coalesce(assigned_units, 0) as assigned_units,
    coalesce(empty_units, 0) as empty_units
from cells
