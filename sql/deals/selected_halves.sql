-- What does one random half of each arm show? Whatever is scored on held-out traffic is fitted on this.
-- One row per arm of a history, as in `dealable_arms`, with the units and estimate of the half.
--
-- @kind scratch
--
-- whole_units: the units of the whole arm
with {{ deals.dealt(ref('history_arms'), 0.5, 1) }}

select
    lineup, position, is_control, family, direction, variance,
    selected_units as units,
    selected_estimate as estimate,
    dealt.units as whole_units
from dealt
