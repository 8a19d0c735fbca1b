-- How many units entered each arm, whether or not they have a value for any metric?
-- One row an experiment, arm, entry day and segment. Empty without unit rows.
--
-- @kind scratch
{% if source.unit_metrics %}
select
    experiment, arm,
    time_label(cohort, {{ source.times_are_dates | literal }}) as time,
    cohort - origin as day,
    segment, units
from (select experiment, arm, cohort, segment, count(*) as units from {{ ref('counted_units') }} group by all)
inner join {{ ref('screened_experiments') }} using (experiment)
where reason is null
order by experiment, arm, day, segment
{% else %}
select '' as experiment, '' as arm, '' as time, 0e0 as day, '' as segment, 0 as units where false
{% endif %}
