-- How many of a table's rows does `ignore_rows` leave out?
-- One row.
{% import 'cells/values.jinja' as values %}
select count(*) from raw_{{ part.name }}
where {{ values.has_any(part, part.layout.ignore_rows) }}
