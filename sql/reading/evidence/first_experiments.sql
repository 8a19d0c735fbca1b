-- Which experiment does each table's name give to its first row?
-- One row per table that has rows.
{% for part in parts %}
(select experiment from raw_{{ part.name }} limit 1)
{{ 'union all' if not loop.last }}
{% endfor %}
