-- Makes `unit_rows` from the typed rows of all tables. sql/inputs/unit_rows/unit_rows.sql has its columns.
{% from 'inputs/unit_rows/unit_rows.sql' import labels %}
create view unit_rows as
{% for part in parts %}
select
    experiment,
    arm,
{% for name, type in labels.items() %}
{% set role = 'time' if name == 'instant' else name %}
{% if role not in part.layout.columns %}
    cast(null as {{ type }}) as {{ name }},
{% else %}
    {{ role | identifier }}{{ ' = 1' if type == 'boolean' }} as {{ name }},
{% endif %}
{% endfor %}
{% if 'metric' in part.layout.columns %}
{# In long rows, a denominator, pre-period or trigger is another metric. With no value column, an event counts 1. #}
{% set value = 'value_0' if part.column('value_0') else 'cast(1 as double)' %}
{% for name, metric in metrics.items() %}
{% set n = loop.index0 %}
{% for role, event in dict(value=metric.column or name, **metric.companions).items() %}
    case when metric = {{ event | literal }} then {{ value }} end as {{ role }}_{{ n }},
{% endfor %}
{% endfor %}
{% else %}
{% for measure in part.layout.measures %}
{% set n = loop.index0 %}
{% for role in measure.columns %}
    {{ role }}_{{ n }} as {{ role }}_{{ (metrics | list).index(measure.name) }},
{% endfor %}
{% endfor %}
{% endif %}
from typed_{{ part.name }}
{{ 'union all by name' if not loop.last }}
{% endfor %}
