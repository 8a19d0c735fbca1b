-- Which units count, and with what values before any cap?
-- One row per experiment and unit in exactly one arm.
--
-- @kind view
--
-- given_n: its value as given, which is NULL if it has none
-- pretrigger_n: what it did before it triggered
-- cohort: the whole day on which it was first seen
select
    experiment,
    arm,
    unit,
    cluster,
    segment,
{% for _ in source.attributes %}
    attribute_{{ loop.index0 }},
{% endfor %}
{% for metric in source.unit_metrics.values() %}
{% set n = loop.index0 %}
    {{ 'coalesce(value_%d, 0)' % n if metric.empty != 'skip' else 'value_%d' % n }} as value_{{ n }},
    value_{{ n }} as given_{{ n }},
{% if metric.per_event and not source.has_events %}
    case when value_{{ n }} is null then 0 else 1 end as denominator_{{ n }},
{% elif metric.is_ratio %}
    coalesce(denominator_{{ n }}, 0) as denominator_{{ n }},
{% endif %}
{% if metric.pre_period %}
    coalesce(pre_period_{{ n }}, 0) as pre_period_{{ n }},
{% endif %}
{% if metric.trigger %}
    {{ 'coalesce(whole_{0}, 0) - coalesce(value_{0}, 0)'.format(n) if source.has_events else '0' }} as pretrigger_{{ n }},
{% endif %}
    {{ 'coalesce(trigger_%d, 0) != 0' % n if metric.trigger else 'true' }} as is_triggered_{{ n }},
{% endfor %}
    floor(instant) as cohort
{% if source.has_events %}
from {{ ref('unit_totals') }}
where is_in_one_arm and unit is not null
{% else %}
from {{ ref('unit_rows') }}
where arm is not null
{% endif %}
