-- Which winners would have shipped, what did each claim, and what is it really worth?
-- One row per trusted experiment and metric whose best treatment is significant, as in `curse`, on all its traffic.
-- One over a baseline too near zero for a promise is left out. Lifts are signed so that positive is better.
--
-- @needs trusted_history
-- @internal
--
-- claimed_lift: the observed lift
-- honest_lift: the lift to expect under the history's prior
-- honest_variance: its posterior variance
-- noisy_lift: honest_lift, if arms are as noisy as they may be
-- exposure: the baseline times the experiment's units, so a lift times this is the extra total among them
-- prob_better: the chance that it is truly better
-- prob_worse: the chance that it is truly worse
with best as (
    select effects.*, started, total_units, critical_z
    from {{ ref('effects') }}
    inner join {{ ref('trusted_lineups') }} using (lineup)
    inner join {{ ref('thresholds') }} using (lineup)
    semi join {{ ref('promisable_lineups') }} using (lineup)
    where is_best
),

shipped as (
    select * from best
    where {{ effects.is_significant() }}
)

select
    experiment, metric, arm, started,
    shipped.lift as claimed_lift,
    posteriors.lift as honest_lift,
    posteriors.variance as honest_variance,
    noisy_lift,
    abs(shipped.baseline) * total_units * coalesce(clustered_units / clusters, 1) as exposure,
    prob_better, prob_worse
from shipped
inner join {{ ref('arm_posteriors') }} as posteriors using (lineup, position)
left join {{ ref('experiment_clusters') }} using (experiment)
order by experiment, metric
