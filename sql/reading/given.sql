-- Makes a small table from the rows in a JSON list, which is quicker to pass than Python's values.
create table {{ name }} as
with listed as (
    select unnest(from_json($1, '[["varchar"]]')) as cells
)

select
{% for field in fields %}
    cast(cells[{{ loop.index }}] as {{ 'bigint' if field == 'row_count' else 'varchar' }}) as {{ field }},
{% endfor %}
from listed
