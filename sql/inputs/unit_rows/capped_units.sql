-- What does each unit add to each metric, once capped?
-- One row per experiment and counted unit. Its nth outcome_n, base_n and before_n are NULL unless it triggered.
--
-- @kind view
select
{% for metric in source.unit_metrics.values() %}
{% set n = loop.index0 %}
{% set counts = 'is_triggered_%d and value_%d is not null' % (n, n) %}
{# One factor scales both sides of a ratio, so a cap can't move the unit's own ratio. #}
{% set factor = ' * case when abs(value_{0}) > cap_{0} then cap_{0} / abs(value_{0}) else 1 end'.format(n)
    if metric.cap else '' %}
    case when {{ counts }} then value_{{ n }}{{ factor }} end as outcome_{{ n }},
{% if metric.is_ratio %}
    case when {{ counts }} then denominator_{{ n }}{{ factor }} end as base_{{ n }},
{% endif %}
{% if metric.pre_period %}
    case when {{ counts }} then pre_period_{{ n }} end as before_{{ n }},
{% endif %}
{% if metric.trigger %}
    case when not is_triggered_{{ n }} then value_{{ n }}{{ factor }} end as untriggered_{{ n }},
{% if metric.is_ratio %}
    case when not is_triggered_{{ n }} then denominator_{{ n }}{{ factor }} end as untriggered_base_{{ n }},
{% endif %}
{% endif %}
{% endfor %}
    units.*
from {{ ref('counted_units') }} as units
{% if source.unit_metrics.values() | selectattr('cap') | list %}
inner join {{ ref('unit_caps') }} as caps on units.experiment = caps.experiment
{% endif %}
