-- Which metrics are analysed, and how is each to be read?
-- One row a metric.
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
),

found as (
    select
        metric,
        count(denominator_mean) > 0 as is_ratio,
        not is_ratio and bool_and(units = 0 or coalesce(looks_binary(units, mean, variance), false)) as is_binary,
        count(pre_mean) > 0 as has_pre_period,
        count(untriggered_units) > 0 as is_triggered
    from {{ ref('summaries') }}
    semi join (from {{ ref('screened_experiments') }} where reason is null) using (experiment)
    group by metric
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
            lower(metric) not like 'conver%',
            not regexp_matches(metric, '(?i)conver|purchas|order|revenue|spend|sale|sign.?up|click'),
            metric
    ) as integer) as position
from found
left join declared using (metric)
order by position
