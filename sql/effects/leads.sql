-- Where the arms are peers, how far is the best ahead of the next?
-- One row per lineup with no control.
--
-- @kind view
--
-- next_arm: the second best
-- lead: their gap over the size of the next arm's estimate; NULL where that is too near zero
with ranked as (
    select
        experiment, metric, arm, is_best, has_lift, estimate,
        lead(arm) over best_first as next_arm,
        lead(estimate) over best_first as next_estimate
    from {{ ref('effects') }}
    inner join (select lineup, has_lift from {{ ref('lineups') }}) using (lineup)
    where not has_control
    window best_first as (partition by lineup order by is_best desc, difference desc, position asc)
)

select
    experiment, metric, arm, next_arm,
    safe_divide(abs(estimate - next_estimate), if(has_lift, abs(next_estimate), 0)) as lead
from ranked
where is_best
