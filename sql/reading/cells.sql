-- A stream can be read only once, so its wanted columns are kept.
create table cells_{{ part.name }} as
select
{% for at in part.positions if at not in part.header.derived %}
    #{{ at + 1 }} as c{{ at }},
{% endfor %}
from stream
