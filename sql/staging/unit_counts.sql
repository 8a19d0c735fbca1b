-- How many units entered each arm, whether or not they have a value for any metric?
-- One row per experiment, arm, entry day and segment. Empty without unit rows.
--
-- @kind scratch
select
    experiment, arm,
    time_label(instant, times_are_dates) as time,
    instant - origin as day,
    segment,
    max(assigned_units) as units
from {{ ref('summaries') }}
inner join {{ ref('screened_experiments') }} using (experiment)
cross join {{ ref('input_traits') }}
where reason is null and assigned_units > 0
group by experiment, arm, instant, origin, segment, times_are_dates
order by experiment, arm, day, segment
