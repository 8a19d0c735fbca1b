-- What did units do soon after they entered, and what later? The line is half the experiment's length.
-- One row an experiment, metric and arm. Empty unless unit rows have ids and times.
--
-- @kind scratch
--
-- early_days: the days after its entry in which a unit's events count as early
-- early: the sum of the early values; early_late is the sum over units of their early total times their late one
{% set sums = {
    'early': 'early', 'late': 'late', 'early_early': 'early * early', 'early_late': 'early * late', 'late_late': 'late * late'
} %}
{% if 'unit' in source.roles and 'time' in source.roles %}
with spans as (
    select experiment, ceil((max(day) - min(day)) / 2) as early_days
    from {{ ref('events') }}
    group by experiment
),

by_unit as (
    select
        experiment, metric, events.arm, early_days,
        sum(if(events.day - units.day < early_days, events.value, 0)) as early,
        sum(if(events.day - units.day < early_days, 0, events.value)) as late
    from {{ ref('events') }} as events
    inner join {{ ref('unit_values') }} as units using (experiment, unit, metric)
    inner join spans using (experiment)
    where events.value != 0
    group by experiment, metric, events.arm, early_days, unit
)

select
    experiment, metric, arm, early_days,
{% for name, term in sums.items() %}
    steady(sum({{ term }}), sum(abs({{ term }}))) as {{ name }}{{ ',' if not loop.last }}
{% endfor %}
from by_unit
group by experiment, metric, arm, early_days
order by experiment, metric, arm
{% else %}
select
    '' as experiment, '' as metric, '' as arm, 0e0 as early_days,
    0e0 as {{ sums | join(', 0e0 as ') }}
where false
{% endif %}
