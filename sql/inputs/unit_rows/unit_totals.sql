-- What did each unit do in all, and where was it assigned?
-- One row per experiment and unit id, with the nth metric's columns as value_n, denominator_n, and so on.
-- Not built where each row is already a unit.
--
-- @kind scratch
--
-- is_in_one_arm: false for a unit in several arms, and NULL for one in none
-- instant: when it entered, in days
-- early_rows: its rows with a value from before that, which are left out
{% set has_entry_segment = 'segment' in source.roles and 'time' in source.roles %}
{% macro since_entry(role, n) %}case when not is_early then {{ role }}_{{ n }} end{% endmacro %}
select
    experiment,
    unit,
    min(arm) as arm,
    {{ 'min(cluster)' if 'cluster' in source.roles else 'cast(null as varchar)' }} as cluster,
    min(arm) = max(arm) as is_in_one_arm,
    {{ 'min(case when not is_early then instant end)' if 'time' in source.roles else 'cast(null as double)' }} as instant,
{% if has_entry_segment %}
    -- A later segment could be the treatment's doing.
    min(case when instant is not distinct from entered then segment end) as segment,
{% else %}
    {{ 'min(segment)' if 'segment' in source.roles else 'cast(null as varchar)' }} as segment,
{% endif %}
{% for name, metric in source.unit_metrics.items() %}
{% set n = loop.index0 %}
    {{ metric.combined_by(name) }}({{ since_entry('value', n) }}) as value_{{ n }},
{% if metric.per_event %}
    count({{ since_entry('value', n) }}) as denominator_{{ n }},
{% elif metric.denominator %}
    sum({{ since_entry('denominator', n) }}) as denominator_{{ n }},
{% endif %}
{% if metric.pre_period %}
    max(pre_period_{{ n }}) as pre_period_{{ n }},
{% endif %}
{% if metric.trigger %}
    max(abs({{ since_entry('trigger', n) }})) as trigger_{{ n }},
{% endif %}
{% endfor %}
    sum(
        case
{% for _ in source.unit_metrics %}
            when is_early and value_{{ loop.index0 }} is not null then 1
{% endfor %}
            else 0
        end
    ) as early_rows,
    count(*) as row_count
from {{ ref('entered_rows') }}
group by experiment, unit
