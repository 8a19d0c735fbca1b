-- What did each arm record at each time, over all segments?
-- One row per lineup, arm and time at which the arm has units.
--
-- @kind scratch
-- @needs time_paths
--
-- step: the time's place in the experiment; units with no time come last
with recorded as (
    select
        lineup, observations.*,
        dense_rank() over (partition by lineup order by day) as step
    from {{ ref('observations') }}
    inner join {{ ref('lineups') }} using (experiment, metric)
    left join {{ ref('chosen_times') }} using (experiment, metric)
    -- A path ends at the snapshot that the readout uses.
    where observations.units > 0 and (day > chosen_day) is not true
),

steps as (
    select distinct lineup, step, time, day from recorded
),

standing as (
    -- A segment's cumulative snapshot stands until its next one.
    select
        * exclude (step, time, day),
        unnest(
            case
                when segment is null or {{ (settings.time_kind != 'cumulative') | literal }} then [step]
                else range(step, coalesce(lead(step) over series, max(step) over (partition by lineup) + 1))
            end
        ) as step
    from recorded
    window series as (partition by lineup, arm, segment order by recorded.step)
)

select
    lineup, experiment, metric, arm, step, time, day,
    {{ adjustments.pooled('standing') }}
from standing
inner join steps using (lineup, step)
group by lineup, experiment, metric, arm, step, time, day
