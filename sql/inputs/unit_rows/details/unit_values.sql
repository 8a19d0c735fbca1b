-- What did each counted unit add to each metric?
-- One row per experiment, unit and metric. A unit that did not trigger a metric has no row for it.
--
-- @kind view
--
-- value: its outcome, capped
-- denominator: for a ratio, its denominator, scaled by the same cap
{% for name, metric in source.unit_metrics.items() %}
select
    experiment, arm, cast(unit as varchar) as unit, cluster, {{ name | literal }} as metric,
    outcome_{{ loop.index0 }} as value,
    {{ 'base_%d' % loop.index0 if metric.is_ratio else 'cast(null as double)' }} as denominator
from {{ ref('capped_units') }}
anti join {{ ref('screened_out') }} using (experiment)
where value is not null
{{ 'union all' if not loop.last }}
{% endfor %}
