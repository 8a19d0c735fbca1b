-- What are the wanted columns of the user's table, as c0, c1 and so on?
-- One row per row of input.
select
{% if 'experiment' not in part.layout.columns %}
    cast({{ part.table.name | literal }} as varchar) as experiment,
{% endif %}
{% for at in positions %}
    {{ part.table.header[at] | identifier }} as c{{ at }}{{ ',' if not loop.last }}
{% endfor %}
from source
