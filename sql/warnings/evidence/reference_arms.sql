-- Which arm do the checks of effects compare the others with?
-- One row per experiment: its control, or else its first arm by name.
--
-- @kind scratch
select experiment, arg_min(arm, (not is_control, arm)) as arm
from {{ ref('arm_labels') }}
group by experiment
