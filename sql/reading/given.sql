-- Makes a small table from the rows in a JSON list, which is quicker to pass than Python's values.
create table {{ name }} as
with listed as (
    select unnest(from_json($1, '[["varchar"]]')) as cells
)

select
{% for column in columns %}
    cast(cells[{{ loop.index }}] as {{ 'bigint' if column == 'row_count' else 'varchar' }}) as {{ column }},
{% endfor %}
from listed
