-- What did counted units do, and when?
-- One row a row of input and metric with a value, uncapped. Empty unless unit rows have unit ids.
--
-- @kind view
--
-- day: whole days from the experiment's start to the event
{% for name in (source.unit_metrics if 'unit' in source.roles else []) %}
select
    experiment,
    units.arm,
    cast(unit as varchar) as unit,
    {{ name | literal }} as metric,
    floor(unit_rows.instant) - origin as day,
    unit_rows.value_{{ loop.index0 }} as value
from unit_rows
inner join {{ ref('counted_units') }} as units using (experiment, unit)
inner join {{ ref('screened_experiments') }} using (experiment)
where reason is null and unit_rows.value_{{ loop.index0 }} is not null
union all
{% endfor %}
select '' as experiment, '' as arm, '' as unit, '' as metric, 0e0 as day, 0e0 as value
where false
