-- What does `overlift promise` say of each arm? It is `arm_estimates`, with what the sentence about it needs.
-- One row per experiment, metric and arm other than the control, the best first.
--
-- @kind scratch
--
-- can_promise: the baseline is far enough from zero for a relative lift to be promised
select
    arm_estimates.*, history_metric, matched_metrics.experiments, lack, caution, effects.direction, effects.has_control,
    next_arm, lead, premises, halfway_day, fades.last_day, kept, kept_low, kept_high,
    lineup in (from {{ ref('promisable_lineups') }}) as can_promise
from {{ ref('arm_estimates') }}
inner join {{ ref('effects') }} using (experiment, metric, arm)
inner join {{ ref('matched_metrics') }} using (metric)
left join {{ ref('new_cautions') }} using (experiment, metric)
left join {{ ref('leads') }} using (experiment, metric, arm)
left join {{ ref('premises') }} using (experiment)
left join {{ ref('history_fades') }} as fades on lack is null and history_metric = fades.metric
order by lineup asc, difference desc, effects.position asc
