-- Which arms have only a sliver of the units, which nobody planned?
-- One row per such experiment and arm.
--
-- @kind scratch
--
-- is_switched_off: its planned share is zero
with counts as (
    select experiment, arm, sum(units) as units from {{ ref('assigned_units') }}
    group by experiment, arm
)

select experiment, arm, units, planned_share is not null as is_switched_off
from counts
inner join {{ ref('arm_labels') }} using (experiment, arm)
qualify
    coalesce(planned_share, 0) = 0
    and units > 0 and units < 0.005 * (max(units, 2) over (partition by experiment))[2]
