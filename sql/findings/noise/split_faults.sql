-- Does a split of the traffic flatter winners, because both of its halves share their luck?
-- One row per metric with a trusted history. Where it does, no verdict and no advice rests on held-out lifts.
--
-- @kind finding
-- @needs trusted_history
--
-- fault: stopped or missing, as in `selection_signs`; else noisy, where declared A/A tests clearly show excess noise;
--   else NULL
with noisy as (
    select metric, 'noisy' as noise from {{ ref('excess_noise') }}
    where evidence = 'declared_aa' and is_excess
)

select metric, coalesce(cause, noise) as fault
from {{ ref('selection_signs') }}
semi join {{ ref('trusted_lineups') }} using (metric)
left join noisy using (metric)
order by metric
