-- What did each unit do in all, and where was it assigned?
-- One row per experiment and unit id, with the nth metric's columns as value_n, denominator_n, and so on.
-- Not built where each row is already a unit.
--
-- @kind scratch
--
-- is_in_one_arm: false for a unit in several arms, and NULL for one in none
-- instant: when it entered, in days
-- early_rows: its rows with a value from before that, which are left out
-- pretrigger_rows: its later rows with a value from before that metric's trigger, which are left out of the metric
-- whole_n: for a triggered metric, its value since entry, before the trigger or after
-- attribute_n: its first value or, with no times, its only one
{% set has_entry_segment = 'segment' in source.roles and 'time' in source.roles and 'entry_time' not in source.roles %}
{% set first_instant = 'min(case when not is_early then instant end)' if 'time' in source.roles else 'cast(null as double)' %}
{% macro since_entry(role, n) %}case when not is_early then {{ role }}_{{ n }} end{% endmacro %}
{% macro counted(role, n, metric) -%}
    case when not is_early{{ ' and not is_before_trigger_%d' % n if metric.trigger }} then {{ role }}_{{ n }} end
{%- endmacro %}
select
    experiment,
    unit,
    min(arm) as arm,
    {{ 'min(cluster)' if 'cluster' in source.roles else 'cast(null as varchar)' }} as cluster,
    min(arm) = max(arm) as is_in_one_arm,
    {{ 'min(entered)' if 'entry_time' in source.roles else first_instant }} as instant,
{% if has_entry_segment %}
    -- A later segment could be the treatment's doing.
    min(case when instant is not distinct from entered then segment end) as segment,
{% else %}
    {{ 'min(segment)' if 'segment' in source.roles else 'cast(null as varchar)' }} as segment,
{% endif %}
{% for _ in source.attributes %}
{% set column = 'attribute_%d' % loop.index0 %}
{% if 'time' in source.roles %}
    arg_min({{ column }}, (instant, {{ column }})) as {{ column }},
{% else %}
    case when min({{ column }}) = max({{ column }}) then min({{ column }}) end as {{ column }},
{% endif %}
{% endfor %}
{% for name, metric in source.unit_metrics.items() %}
{% set n = loop.index0 %}
    {{ metric.combined_by(name) }}({{ counted('value', n, metric) }}) as value_{{ n }},
{% if metric.per_event %}
    count({{ counted('value', n, metric) }}) as denominator_{{ n }},
{% elif metric.denominator %}
    sum({{ counted('denominator', n, metric) }}) as denominator_{{ n }},
{% endif %}
{% if metric.pre_period %}
    max(pre_period_{{ n }}) as pre_period_{{ n }},
{% endif %}
{% if metric.trigger %}
    max(abs({{ since_entry('trigger', n) }})) as trigger_{{ n }},
    {{ metric.combined_by(name) }}({{ since_entry('value', n) }}) as whole_{{ n }},
{% endif %}
{% endfor %}
    count(
        case
{% for _ in source.unit_metrics %}
            when is_early and value_{{ loop.index0 }} is not null then 1
{% endfor %}
        end
    ) as early_rows,
    count(
        case
            when is_early then cast(null as integer)
{% for metric in source.unit_metrics.values() %}
{% if metric.trigger %}
            when is_before_trigger_{{ loop.index0 }} and value_{{ loop.index0 }} != 0 then 1
{% endif %}
{% endfor %}
        end
    ) as pretrigger_rows,
    count(*) as row_count
from {{ ref('entered_rows') }}
group by experiment, unit
