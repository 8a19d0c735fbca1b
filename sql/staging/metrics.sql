-- Which metrics are analysed, and how is each to be read?
-- One row per metric.
--
-- @needs screened_experiments
--
-- direction: 1 where higher is better, -1 where lower is
-- role: goal, driver, guardrail or data_quality
-- is_binary: whether every unit's outcome is 0 or 1
-- is_ratio: whether it is a total over the total of a denominator
-- has_pre_period: whether it has values from before the experiment
-- is_triggered: whether only the units that triggered are compared
-- is_shared: whether the settings declare that its lifts compound across experiments
-- position: its place in the report; 1 is the lead metric
with declared (metric, direction, role, is_shared, place) as (
    values
{% for name, metric in settings.metrics.items() %}
    (
        {{ name | literal }}, {{ -1 if metric.direction == 'lower' else 1 }}, '{{ metric.role }}',
        {{ metric.shared | literal }}, {{ loop.index }}
    ),
{% endfor %}
    (cast(null as varchar), 1, 'goal', false, 0)
)

select
    metric,
    coalesce(declared.direction, 1) as direction,
    coalesce(declared.role, 'goal') as role,
    is_binary,
    is_ratio,
    has_pre_period,
    is_triggered,
    coalesce(declared.is_shared, false) as is_shared,
    cast(row_number() over (
        order by
            list_position(['goal', 'driver', 'guardrail', 'data_quality'], coalesce(declared.role, 'goal')),
            list_position(cast({{ settings.only_metrics | literal }} as varchar[]), metric),
            place,
            metric
    ) as integer) as position
from {{ ref('recorded_metrics') }}
left join declared using (metric)
order by position
