-- What are the wanted columns of the user's table, as c0, c1 and so on?
-- One row per row of input.
{% import 'cells/values.jinja' as values %}
with cells as (
    select
{% if 'experiment' not in part.layout.columns %}
        cast({{ part.table.name | literal }} as varchar) as experiment,
{% endif %}
{% for at in (positions + part.layout.conditions.values() | list) | unique %}
        {{ part.table.header[at] | identifier }} as c{{ at }}{{ ',' if not loop.last }}
{% endfor %}
    from source
)

select * from cells {{ 'where not ' ~ values.has_any(part, part.layout.ignore_rows) if part.layout.ignore_rows }}
