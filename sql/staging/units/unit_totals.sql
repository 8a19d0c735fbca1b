-- What did each unit do in all, and where was it assigned?
-- One row an experiment and unit id, with the nth metric's columns as value_n, denominator_n, and so on.
-- Not built where each row is already a unit.
--
-- @kind scratch
--
-- is_in_one_arm: false for a unit in several arms, and NULL for one in none
-- instant: when it was first seen, in days
{% set has_entry_segment = 'segment' in source.roles and 'time' in source.roles %}
select
    experiment,
    unit,
    min(arm) as arm,
    {{ 'min(cluster)' if 'cluster' in source.roles else 'cast(null as varchar)' }} as cluster,
    min(arm) = max(arm) as is_in_one_arm,
    {{ 'min(instant)' if 'time' in source.roles else 'cast(null as double)' }} as instant,
{% if has_entry_segment %}
    -- A later segment could be the treatment's doing.
    min(case when instant is not distinct from entered then segment end) as segment,
{% else %}
    {{ 'min(segment)' if 'segment' in source.roles else 'cast(null as varchar)' }} as segment,
{% endif %}
{% for metric in source.unit_metrics.values() %}
{% set n = loop.index0 %}
    {{ metric.combine }}(value_{{ n }}) as value_{{ n }},
{% if metric.per_event %}
    count(value_{{ n }}) as denominator_{{ n }},
{% elif metric.denominator %}
    sum(denominator_{{ n }}) as denominator_{{ n }},
{% endif %}
{% if metric.pre_period %}
    max(pre_period_{{ n }}) as pre_period_{{ n }},
{% endif %}
{% if metric.trigger %}
    max(abs(trigger_{{ n }})) as trigger_{{ n }},
{% endif %}
{% endfor %}
    count(*) as row_count
{% if has_entry_segment %}
from (select *, min(instant) over (partition by experiment, unit) as entered from unit_rows) as events
{% else %}
from unit_rows
{% endif %}
group by experiment, unit
