-- A stream can be read only once, so its wanted columns are kept.
-- One row per row of input that has something in a `needed` column.
create table cells_{{ part.name }} as
with numbered as (
    select
{% for at in part.positions if at not in part.header.derived %}
        #{{ at + 1 }} as c{{ at }},
{% endfor %}
        row_number() over () + {{ part.table.first_row - 1 }} as row
    from stream
)

select * from numbered
-- Spreadsheets leave rows of bare separators. Only a cell that starts with a space needs the slow `trim`.
where (
{% for at in needed %}
    cast(c{{ at }} as varchar) >= '!' or trim(cast(c{{ at }} as varchar)) != '' {{ 'or' if not loop.last }}
{% endfor %}
)
{% if needed[1:] %}
-- Exports that are pasted one below another bring their headers.
and (
{% for at in needed[-2:] %}
    cast(c{{ at }} as varchar) is distinct from {{ part.table.header[at] | literal }} {{ 'or' if not loop.last }}
{% endfor %}
)
{% endif %}
