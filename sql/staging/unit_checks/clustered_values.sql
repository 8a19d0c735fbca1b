-- Which cluster is each unit's value in?
-- One row a row of `unit_values`.
--
-- @kind view
{% if 'cluster' in source.roles and 'unit' in source.roles %}
from {{ ref('unit_values') }}
left join (select experiment, unit, min(cluster) as cluster from {{ ref('assignments') }} group by all) using (experiment, unit)
{% else %}
select *, cast(null as varchar) as cluster from {{ ref('unit_values') }}
{% endif %}
