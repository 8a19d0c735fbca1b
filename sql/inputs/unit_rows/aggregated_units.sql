-- What does a report need to know of the unit rows? This is the table that `overlift aggregate` writes.
-- One row per experiment, metric, arm, cohort and segment. What is true of a whole arm or experiment is repeated on
-- each of its rows, so that any choice of experiments or metrics is still whole. docs/aggregate.md lists the columns.
--
-- @kind view
{% macro date(days) %}date '1970-01-01' + cast(floor({{ days }}) as integer){% endmacro %}
{% set has_triggers = source.unit_metrics.values() | selectattr('trigger') | list %}
with left_out as (
    select
{% for reason, columns in staging.left_out.items() %}
{% for count, column in columns.items() %}
        sum(case when reason = '{{ reason }}' then {{ count }} end) as {{ column }},
{% endfor %}
{% endfor %}
        experiment
    from {{ ref('uncounted_units') }}
    group by experiment
)

select
    cells.experiment,
    cells.metric,
    cells.arm,
{% if 'time' in source.roles %}
    {{ date('cells.instant') if source.times_are_dates else 'cast(cells.instant as double)' }} as "time",
{% endif %}
{% if 'segment' in source.roles %}
    cells.segment,
{% endif %}
    cells.units,
    cells.mean,
    cells.variance,
    cells.third_moment,
{% for moment in staging.further_moments[1:] %}
{% for metric in source.unit_metrics.values() if staging.has_moment(metric, moment) %}
    {{ 'cells.%s,' % moment if loop.first }}
{% endfor %}
{% endfor %}
    cells.assigned_units,
    cells.empty_units,
{% for role in ['is_control', 'planned_share', 'kind', 'team', 'planned_units', 'split', 'headline', 'image'] if role in source.roles %}
    recorded.{{ role }},
{% endfor %}
{% if 'started' in source.roles %}
    {{ date('recorded.started') }} as started,
{% endif %}
{% if 'time' in source.roles %}
    cast(floor(recorded.first_instant) as bigint) as first_day,
    cast(floor(recorded.last_instant) as bigint) as last_day,
{% endif %}
    recorded.row_count as arm_rows,
{% if 'cluster' in source.roles %}
    designs.clusters,
    designs.is_clustered,
    designs.clustered_units,
{% endif %}
{% if has_triggers %}
    triggers.trigger_mean, triggers.trigger_spread, triggers.rest_mean, triggers.rest_spread,
{% endif %}
{% for reason, columns in staging.left_out.items() if 'unit' in source.roles or reason == 'no arm' %}
{% for column in columns.values() %}
    cast(coalesce(left_out.{{ column }}, 0) as bigint) as {{ column }},
{% endfor %}
{% endfor %}
    case cells.metric
{% for name, definition in source.definitions.items() %}
        when {{ name | literal }} then {{ definition | literal }}
{% endfor %}
    end as overlift_definition
from {{ ref('unit_summaries') }} as cells
inner join {{ ref('recorded_arms') }} as recorded
    on cells.experiment = recorded.experiment and coalesce(cells.arm, '') = coalesce(recorded.arm, '')
left join left_out on cells.experiment = left_out.experiment
{% if has_triggers %}
left join {{ ref('trigger_arms') }} as triggers
    on cells.experiment = triggers.experiment and cells.metric = triggers.metric and cells.arm = triggers.arm
{% endif %}
{% if 'cluster' in source.roles %}
left join {{ ref('cluster_designs') }} as designs on cells.experiment = designs.experiment and cells.arm = designs.arm
{% endif %}
