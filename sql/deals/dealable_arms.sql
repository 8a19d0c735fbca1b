-- What does it take to deal an arm's traffic again, and to score the deal?
-- One row per row of `estimates`.
--
-- @kind scratch
--
-- key: of the arm's random draws
select
    lineup, position, is_control, family, units, estimate, variance,
    metric, direction, has_control, has_level, average, critical_z,
    draw_key({{ settings.seed }}, experiment, metric, arm) as key,
    {{ effects.other_variance() }}
from {{ ref('estimates') }}
inner join {{ ref('lineups') }} using (lineup, experiment, metric, family)
inner join {{ ref('thresholds') }} using (lineup)
order by lineup, position
