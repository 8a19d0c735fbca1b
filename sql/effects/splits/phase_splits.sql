-- How were units split between the arms, and how should they have been?
-- One row per experiment (phase 0) and, where its split changed, one more for each phase. Lists have the control first.
--
-- @kind scratch
--
-- units: in all arms together
-- shares: each arm's share of them
-- plan: the planned shares; NULL if none were given
with phases as (
    select experiment, 0 as phase, null as first_time from {{ ref('experiments') }}
    union all
    select experiment, phase, arg_min(time, day) as first_time from {{ ref('period_phases') }}
    group by experiment, phase
),

counts as (
    select experiment, 0 as phase, arm, sum(units) as units from {{ ref('assigned_units') }}
    group by experiment, arm
    union all
    select experiment, phase, arm, sum(units) as units
    from {{ ref('period_counts') }}
    inner join {{ ref('period_phases') }} using (experiment, day)
    group by experiment, phase, arm
),

sized as (
    select
        experiment, phase, first_time, is_control, arm, planned_share,
        cast(coalesce(units, 0) as double) as arm_units
    from phases
    inner join {{ ref('arm_labels') }} using (experiment)
    left join counts using (experiment, phase, arm)
    -- A sliver such as "(not set)" would make any split look deliberate, or any plan look broken.
    anti join {{ ref('stray_arms') }} using (experiment, arm)
)

select
    experiment, phase, first_time,
    sum(arm_units) as units,
    shares_of(list(arm_units order by is_control desc, arm asc)) as shares,
    if(count(planned_share) = count(*), list(planned_share order by is_control desc, arm asc), null) as plan
from sized
group by experiment, phase, first_time
having sum(arm_units) > 0
