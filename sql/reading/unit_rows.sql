-- Makes `unit_rows` from the typed rows of all tables. sql/inputs/unit_rows/unit_rows.sql has its columns.
{% from 'inputs/unit_rows/unit_rows.sql' import labels %}
{% import 'cells/relabel.jinja' as relabel %}
{% import 'cells/values.jinja' as values %}
{% set counted = ['value', 'denominator'] %}
create view unit_rows as
{% for part in parts %}
select
    {{ relabel.experiment(changes, '"time"') | trim }} as experiment,
    {{ relabel.arm(changes) }} as arm,
    {{ 'coalesce(metric in (%s), false)' % exposures | map('literal') | join(', ') if exposures else 'false' }}
        as is_exposure,
{% for name in attributes %}
{% set at = part.attributes.get(name) %}
    {{ "nullif(trim(cast(c%d as varchar)), '')" % at if at is not none else 'cast(null as varchar)' }}
        as attribute_{{ loop.index0 }},
{% endfor %}
{% for name, type in labels.items() %}
{% set role = 'time' if name == 'instant' else name %}
{% if role not in part.layout.columns %}
    cast(null as {{ type }}) as {{ name }},
{% else %}
    {{ role | identifier }}{{ ' = 1' if type == 'boolean' }} as {{ name }},
{% endif %}
{% endfor %}
{% if 'metric' in part.layout.columns %}
{# In long rows, a denominator, pre-period or trigger is another metric. An event that has no amounts counts 1. #}
{% for name, metric in metrics.items() %}
{% set n = loop.index0 %}
{% for role, event in dict(value=metric.column or name, **metric.companions).items() %}
{% set value = 'value_0' if part.column('value_0') and event in with_amounts else 'cast(1 as double)' %}
{% set value = values.if_counted(part, metric, value) if role in counted else value %}
    case when metric = {{ event | literal }} then {{ value }} end as {{ role }}_{{ n }},
{% endfor %}
{% endfor %}
{% else %}
{% for measure in part.layout.measures %}
{% set n, metric = loop.index0, metrics[measure.name] %}
{% for role in (['value'] + measure.columns | list) | unique %}
{% set value = '%s_%d' % (role, n) if role in measure.columns else 'cast(1 as double)' %}
    {{ values.if_counted(part, metric, value) if role in counted else value }}
        as {{ role }}_{{ (metrics | list).index(measure.name) }},
{% endfor %}
{% endfor %}
{% endif %}
from typed_{{ part.name }}
{{ relabel.joined(changes) }}
{{ 'union all by name' if not loop.last }}
{% endfor %}
