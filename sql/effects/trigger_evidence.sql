-- What can show that the arms differ outside a trigger?
-- One row per row of `trigger_arms` in an experiment that is analysed.
--
-- @kind view
--
-- units: the units or clusters that were randomised
with assigned as (
    select experiment, arm, sum(units) as units from {{ ref('unit_counts') }}
    group by experiment, arm
)

select
    experiment, metric, arm, units,
{% for name in ['trigger_mean', 'trigger_spread', 'rest_mean', 'rest_spread'] %}
    steady({{ name }}, abs({{ name }})) as {{ name }},
{% endfor %}
from {{ ref('trigger_arms') }}
inner join assigned using (experiment, arm)
semi join {{ ref('metrics') }} using (metric)
