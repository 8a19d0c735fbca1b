-- Where whole clusters were randomised, what do each one's units add up to?
-- One row per such experiment, arm and cluster, with the columns of `single_units` that can be added.
--
-- @kind scratch
--
-- cohort: a cluster enters with its first unit
-- segment: NULL for a cluster that spans several
-- before_n: its units' gap to the experiment's mean before the test, weighed by their number as its outcome is
select
    experiment, arm, cluster,
    min(cohort) as cohort,
    case when min(segment) = max(segment) then min(segment) end as segment,
{% for column in staging.added_columns().split() %}
{% if column.startswith('before_') %}
{% set level = 'sum(sum({0})) over (partition by experiment) / nullif(sum(count({0})) over (partition by experiment), 0)'.format(column) %}
    {{ level }} + (sum({{ column }}) - count({{ column }}) * {{ level }})
    / avg(nullif(count({{ column }}), 0)) over (partition by experiment) as {{ column }},
{% else %}
    cast(sum({{ column }}) as double) as {{ column }},
{% endif %}
{% endfor %}
    count(*) as members
from {{ ref('single_units') }}
where is_clustered and cluster is not null
group by experiment, arm, cluster
