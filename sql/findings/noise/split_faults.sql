-- For which metrics does a split of the traffic flatter winners, because both of its halves share their luck?
-- One row per such metric with a trusted history. No verdict and no advice rests on its held-out lifts.
--
-- @kind finding
-- @needs trusted_history
--
-- fault: stopped or missing, as in `selection_signs`; else noisy, where declared A/A tests clearly show excess noise
with noisy as (
    select metric, 'noisy' as noise from {{ ref('excess_noise') }}
    where evidence = 'declared_aa' and is_excess
)

select metric, coalesce(cause, noise) as fault
from {{ ref('selection_signs') }}
semi join {{ ref('trusted_lineups') }} using (metric)
left join noisy using (metric)
where fault is not null
order by metric
