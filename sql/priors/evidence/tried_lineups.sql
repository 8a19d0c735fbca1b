-- Which experiments tried an idea, and can be trusted?
-- One row per such lineup, as in `lineups`. Declared A/A tests try no idea, and an experiment whose units all have one
-- value says nothing, so those are left out.
--
-- @kind scratch
--
-- top_z: the z-score that is furthest from zero or, with no control, that of the best arm
with tops as (
    select lineup, arg_max(z, (if(has_control, abs(z), z), z)) as top_z from {{ ref('effects') }}
    where z is not null
    group by lineup
)

select lineups.*, coalesce(top_z, 0) as top_z
from {{ ref('lineups') }}
left join tops using (lineup)
semi join {{ ref('trusted_experiments') }} using (experiment)
where not is_declared_aa and is_varying
