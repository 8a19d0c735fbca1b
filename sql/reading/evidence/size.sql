-- How many rows has a table, and how many has each of its files at most?
-- One row.
{% if part.table.parquet %}
select coalesce(sum(num_rows), 0), coalesce(max(num_rows), 0)
from parquet_file_metadata({{ part.table.parquet | literal }})
{% else %}
select count(*), coalesce(max(row), 0) from raw_{{ part.name }}
{% endif %}
