-- What did all the shipped winners claim, what are they really worth, and how many are false?
-- One row per metric with a trusted history. Only trusted experiments count.
--
-- @kind finding
-- @needs trusted_history
--
-- experiments: the trusted experiments
-- winners: those whose best treatment is significant: as in `comparisons` or, with no control, by a plain test against
--   the other arms
-- share_lost: one less honest_lift over claimed_lift
-- false_share: the expected share of winners that are no better than their baseline
-- wrong_sign_share: the expected share that are worse
with doubts as (
    select metric, mean_of(1 - prob_better) as false_share, mean_of(prob_worse) as wrong_sign_share
    from {{ ref('shipped_winners') }}
    group by metric
)

select
    metric, experiments,
    coalesce(winners, 0) as winners,
    totals.* exclude (metric, month, winners),
    1 - safe_divide(honest_lift, claimed_lift) as share_lost,
    1 - safe_divide(honest_lift_high, claimed_lift) as share_lost_low,
    1 - safe_divide(honest_lift_low, claimed_lift) as share_lost_high,
    false_share, wrong_sign_share
from (select metric, count(*) as experiments from {{ ref('trusted_lineups') }} group by metric)
left join (from {{ ref('impact_totals') }} where month is null) as totals using (metric)
left join doubts using (metric)
order by metric
