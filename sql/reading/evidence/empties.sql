-- How many of each arm's rows are empty, and how many are 0?
-- One row per experiment and arm, with two counts for each metric.
select
    experiment,
    count(*) as row_count,
{% for n in numbers %}
    count(*) - count(value_{{ n }}) as empties_{{ n }},
    count(*) filter (where value_{{ n }} = 0) as zeros_{{ n }},
{% endfor %}
from unit_rows
where arm is not null
group by experiment, arm
