-- Are most of a time column's first `rows` values small numbers, and so days from the start?
{% import 'cells/warehouse.jinja' as casts %}
with head as (
    select * from raw_0 where {{ casts.text(column) }} != '' {{ 'limit %d' % rows }}
)

select 2 * count(case when abs({{ casts.number(column) }}) < 1e7 then 1 end) >= count(*) as counts_days
from head
