-- Are most of a column's values in the first `rows` rows numbers?
-- One row per column that has a value there. A number with a currency or a comma counts, so that it is refused later.
{% import 'cells/values.jinja' as values %}
{% import 'cells/warehouse.jinja' as casts %}
with head as (select * from raw_0 {{ 'limit %d' % rows if rows }})
{% for at in positions %}
{% set column = part.columns | selectattr('position', 'eq', at) | first %}
select {{ at }} as place, 2 * count(case
    when {{ casts.number(column) }} is not null then 1
    when regexp_matches(
        {{ casts.text(column) }}, '^[^0-9A-Za-z#({\[]?[0-9]+([., ][0-9]{3})*([.,][0-9]+)? ?[^0-9A-Za-z]?$'
    ) then 1
end) >= count(*) as is_numeric
from head
where not {{ values.is_empty(casts.text(column)) }} and not {{ values.is_placeholder(casts.text(column)) }}
having count(*) > 0
{{ 'union all' if not loop.last }}
{% endfor %}
