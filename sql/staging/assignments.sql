-- Where was each unit assigned?
-- One row an experiment, unit, arm and cluster, so a unit in several arms has several. Empty unless unit rows
-- have unit ids or clusters.
--
-- @kind view
--
-- unit: its id, or else a number that no other row has
-- arm: NULL for a unit that is in no arm
-- cluster: the larger group that it was randomised with, where given
{% if source.has_events %}
with seen as (
    select distinct experiment, unit, arm, cluster
    from unit_rows
    where unit is not null and arm is not null
    union all
    select experiment, unit, arm, null as cluster
    from {{ ref('unit_totals') }}
    where unit is not null and arm is null
)

select experiment, cast(unit as varchar) as unit, arm, cluster
from seen
semi join {{ ref('experiments') }} using (experiment)
{% elif 'unit' in source.roles or 'cluster' in source.roles %}
{% set unit = 'unit' if 'unit' in source.roles else 'row_number() over (order by experiment, arm, cluster)' %}
select experiment, cast({{ unit }} as varchar) as unit, arm, cluster
from unit_rows
semi join {{ ref('experiments') }} using (experiment)
{% else %}
select '' as experiment, '' as unit, '' as arm, '' as cluster
where false
{% endif %}
