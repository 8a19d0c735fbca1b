-- Do the rows of one unit all give it the same value, as they do when a join has repeated it? Warehouses run this too.
-- One row, with two counts for each metric: units whose rows repeat a value other than 0, and units whose rows differ.
with head as (
    select * from unit_rows {{ 'limit %d' % rows if rows }}
),

by_unit as (
    select
{% for n in numbers %}
        count(value_{{ n }}) as values_{{ n }}, min(value_{{ n }}) as least_{{ n }}, max(value_{{ n }}) as most_{{ n }},
{% endfor %}
        unit
    from head
    where unit is not null {{ 'and hash(unit) %% %d = 0' % step if step > 1 }}
    group by experiment, unit
)

select
{% for n in numbers %}
    count(case when values_{{ n }} > 1 and least_{{ n }} = most_{{ n }} and most_{{ n }} != 0 then 1 end)
        as same_{{ n }},
    count(case when least_{{ n }} != most_{{ n }} then 1 end) as varied_{{ n }}{{ ',' if not loop.last }}
{% endfor %}
from by_unit
