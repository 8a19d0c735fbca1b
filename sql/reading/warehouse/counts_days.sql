-- Are most of a time column's first `rows` values small numbers, and so days from the start?
{% import 'cells/values.jinja' as values %}
{% import 'cells/warehouse.jinja' as casts %}
with head as (
    select * from raw_0 where {{ casts.text(column) }} != '' {{ 'limit %d' % rows }}
)

select 2 * count(case when {{ values.counts_days(casts.number(column)) }} then 1 end) >= count(*) as counts_days
from head
