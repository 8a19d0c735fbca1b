-- What did units do soon after they entered, and what later? The line is half the experiment's length.
-- One row per experiment, metric and arm. Empty unless unit rows have ids and times.
--
-- @kind scratch
{% set sums = {
    'early': 'early', 'late': 'late', 'early_early': 'early * early', 'early_late': 'early * late', 'late_late': 'late * late'
} %}
with spans as (
    select experiment, ceil((final_day - first_day) / 2) as early_days from {{ ref('unit_spans') }}
),

-- The join and the grouping are the slow part, so all metrics share them.
by_unit as (
    select
{% for metric in source.unit_metrics.values() %}
{% set n = loop.index0 %}
{% set is_before = ' or is_before_trigger_%d' % n if metric.trigger else '' %}
{% set value = 'if(units.outcome_%d is null%s, 0, coalesce(events.value_%d, 0))' % (n, is_before, n) %}
        sum(if(floor(instant) - cohort < early_days, {{ value }}, 0)) as early_{{ n }},
        sum(if(floor(instant) - cohort < early_days, 0, {{ value }})) as late_{{ n }},
{% endfor %}
        experiment, units.arm, early_days
    from {{ ref('entered_rows') }} as events
    inner join {{ ref('capped_units') }} as units using (experiment, unit)
    inner join spans using (experiment)
    where not is_early and {{ ('unit' in source.roles and 'time' in source.roles) | literal }}
    group by experiment, units.arm, early_days, unit
),

halves as (
    select
        experiment, arm, early_days,
        unnest([
{% for name in source.unit_metrics %}
            struct_pack(metric := {{ name | literal }}, early := early_{{ loop.index0 }}, late := late_{{ loop.index0 }}),
{% endfor %}
        ], recursive := true)
    from by_unit
)

select
    experiment, metric, arm, early_days,
{% for name, term in sums.items() %}
    steady(sum({{ term }}), sum(abs({{ term }}))) as {{ name }}{{ ',' if not loop.last }}
{% endfor %}
from halves
where halves.early != 0 or halves.late != 0
group by experiment, metric, arm, early_days
order by experiment, metric, arm
