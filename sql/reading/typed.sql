-- What are a table's values, once typed, and which rule does each row break first?
-- One row per row of input. A time is in days, since 1970 if it is a date. Warehouses run this too.
{% import 'cells/values.jinja' as values %}
{% import 'cells/warehouse.jinja' if part.dialect else 'cells/file.jinja' as spelling %}
{% from 'cells/rules.jinja' import rules %}
{% set layout = part.layout %}
{# Unit rows in Parquet are scanned where they lie. #}
create {{ 'view' if part.table.parquet and layout.has_unit_rows else 'table' }} typed_{{ part.name }} as
with typed as (
    select
{% for column in part.columns %}
{% if column.role == 'is_control' and part.control_marks %}
        if(list_contains({{ part.control_marks | literal }}, trim(cast(c{{ column.position }} as varchar))), 1, 0)
{% elif column.role in ('value', 'mean', 'sd') and column.is_text and not part.dialect %}
        coalesce({{ spelling.number(column, part) | trim }}, spelled_seconds(nullif(c{{ column.position }}, '')))
{% elif column.is_number %}
        {{ spelling.number(column, part) | trim }}
{% elif column.holds_dates %}
        {{ spelling.date(column, part) | trim }}
{% elif column.role == 'time' %}
        {{ spelling.day_number(column, part) | trim }}
{% elif column.role == 'unit' and column.is_typed_integer %}
        c{{ column.position }}
{% elif column.role in ('arm', 'unit') and layout.has_unit_rows %}
        {{ spelling.label(values.known(spelling.text(column)), part) }}
{% elif column.role == 'headline' and layout.publisher %}
        -- In the archive, headlines that differ by a space were different arms.
        nullif(c{{ column.position }}, '')
{% else %}
        {{ spelling.label(spelling.text(column), part) }}
{% endif %}
        as {{ column.field | identifier }},
{% endfor %}
        cells.*
    from raw_{{ part.name }} as cells
)

select
    {{ 'file, row,' if not part.dialect }} experiment,
{% for column in part.columns if column.field != 'experiment' %}
    {{ column.field | identifier }},
{% endfor %}
{% for at in dict(part.attributes, **layout.conditions).values() | unique %}
    c{{ at }},
{% endfor %}
    case
{% for column in part.columns %}
        {{ rules(part, column, spelling) }}
{% endfor %}
{# With several metrics on a row, one may be absent. #}
{% set measures = [] if layout.tally in ('steps', 'outcomes') else layout.measures %}
{% for _ in measures if not layout.has_unit_rows and (layout.publisher or not layout.measures[1:]) %}
{% set of = '_%d' % loop.index0 %}
{% set outcomes = part.columns | selectattr('field', 'in', ['conversions' ~ of, 'mean' ~ of, 'total' ~ of]) | list %}
{% set words = 'gives no outcome for a row that has units. Fill it in, or delete the row' %}
        when units{{ of }} > 0 and coalesce({{ outcomes | join(', ', 'field') }}) is null
            then {{ spelling.fault(outcomes[0], words, '') }}
{% endfor %}
    end as fault
from typed
