-- What are a table's wanted columns, as c0, c1 and so on, and where did each cell come from?
-- One row per row of input.
{% import 'cells/values.jinja' as values %}
{% set table = part.table %}
create or replace view raw_{{ part.name }} as
with placed as (
{% if table.parquet %}
    select
{% for at in part.positions if at not in part.header.derived %}
        {{ table.header[at] | identifier }} as c{{ at }},
{% endfor %}
        -- A constant lets DuckDB work out the experiment's name once.
        {{ 'filename' if table.parquet[1:] else table.name | literal }} as file,
        file_row_number + 1 as row
    -- Parquet's statistics leave NaN out, so DuckDB would otherwise take it that there is none.
    from read_parquet(
        {{ table.parquet | literal }}, can_have_nan = true,
        hive_partitioning = {{ table.is_partitioned | literal }}, hive_types_autocast = false
    )
{% else %}
    select *, {{ table.name | literal }} as file from cells_{{ part.name }}
{% endif %}
)

select
{% macro piece_of(piece) -%}
{% if piece == '@file' %}
        regexp_replace(parse_filename(file), '(?i)\.\w+(\.gz)?(:.*)?$', '')
{% elif piece == '@folder' %}
        parse_path({{ working_folder | literal }} || file)[-2]
{% elif piece == '@sheet' %}
        {{ table.sheet | literal }}
{% else %}
        trim(cast(c{{ piece }} as varchar))
{% endif %}
{%- endmacro %}
{% for at, pieces in part.header.derived.items() %}
    concat_ws(
        ' / '{% for piece in pieces %}, {{ piece_of(piece) | trim }}{% endfor %}

    ) as c{{ at }},
{% endfor %}
{% if 'experiment' not in part.layout.columns and part.experiment %}
    {{ part.experiment | literal }} as experiment,
{% elif 'experiment' not in part.layout.columns %}
    -- A file is one experiment, unless it is a shard. Then its folder is, above any such as country=DE.
{% set uuid = '[0-9a-f]{8}(-?[0-9a-f]{4}){3}-?[0-9a-f]{12}' %}
{% set shard = '((part|data|chunk|shard)[-_.]?\\d|0\\d{3,5}_(part_)?\\d+\\.|' ~ uuid ~ ')' %}
    regexp_replace(
        regexp_replace(file, '(?i)([/\\][^/\\]+=[^/\\]*)*[/\\]{{ shard }}[^/\\]*$', ''),
        '(?i)^.*[/\\]|([-_]0\d{4,})?\.\w+(\.gz)?$', '', 'g'
    ) as experiment,
{% endif %}
    *
from placed
{% if ignored %}
where not {{ values.has_any(part, ignored) }}
{% endif %}
