-- Over which baselines can a relative lift be promised? A rate needs a handful of conversions first, or a lift over it
-- has no bound.
-- One row per such lineup.
--
-- @kind view
with controls as (
    select lineup, steady_error from {{ ref('steady_arms') }}
    where is_control
)

select lineup
from {{ ref('lineups') }}
left join controls using (lineup)
where
    has_lift
    and (family != 'count' or baseline > 2 * baseline_of(steady_error, sqrt(average * (1 - average) / total_units)))
