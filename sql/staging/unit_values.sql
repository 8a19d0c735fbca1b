-- What did each counted unit add to each metric?
-- One row an experiment, unit and metric; a unit that did not trigger a metric has none. Empty without unit rows.
--
-- @kind view
--
-- unit: its id, or else a number that no other row has and that does not follow the order of the rows
-- day: days from the experiment's start to the unit's entry
-- cluster: the larger group that it was randomised with, where given
-- value: its outcome, capped
-- uncapped_value: its outcome before any cap
-- denominator: for a ratio, its denominator, scaled by the same cap
-- pre_period: its value before the experiment
{% for name, metric in source.unit_metrics.items() %}
{% set n = loop.index0 %}
select
    experiment,
    arm,
{% if 'unit' in source.roles %}
    cast(unit as varchar) as unit,
{% else %}
    cast(row_number() over (order by experiment, value_{{ n }}, cohort, segment, cluster, arm) as varchar) as unit,
{% endif %}
    {{ name | literal }} as metric,
    cohort - origin as day,
    segment,
    cluster,
    outcome_{{ n }} as value,
    value_{{ n }} as uncapped_value,
    {{ 'base_%d' % n if metric.is_ratio else 'null' }} as denominator,
    {{ 'before_%d' % n if metric.pre_period else 'null' }} as pre_period
from {{ ref('capped_units') }}
inner join {{ ref('screened_experiments') }} using (experiment)
where reason is null and outcome_{{ n }} is not null
union all
{% endfor %}
select
    '' as experiment, '' as arm, '' as unit, '' as metric, 0e0 as day, '' as segment, '' as cluster,
    0e0 as value, 0e0 as uncapped_value, 0e0 as denominator, 0e0 as pre_period
where false
