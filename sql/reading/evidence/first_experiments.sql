-- Which experiment does each table's name give it? Of several, the first.
-- One row per table.
{% for part in parts %}
select min(experiment) as experiment from raw_{{ part.name }}
{{ 'union all' if not loop.last }}
{% endfor %}
