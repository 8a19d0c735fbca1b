-- Where the split changed, which periods share one split?
-- One row per period of such an experiment.
--
-- @kind scratch
--
-- phase: the stretch of steady split that the period is in, from 1
with periods as (
    select distinct experiment, time, day
    from {{ ref('period_counts') }}
    semi join (from {{ ref('period_tests') }} where is_changed) using (experiment)
),

counted as (
    select experiment, time, day, list(cast(coalesce(units, 0) as double) order by arm) as counts
    from periods
    inner join {{ ref('arm_labels') }} using (experiment)
    left join {{ ref('period_counts') }} using (experiment, arm, time, day)
    group by experiment, time, day
)

select
    experiment,
    unnest(list(time order by day)) as time,
    unnest(list(day order by day)) as day,
    unnest(find_phases(list(counts order by day), assignment_level())) as phase
from counted
group by experiment
