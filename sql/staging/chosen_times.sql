-- Where rows over time can't be added, which time stands for the whole experiment?
-- One row per experiment and metric: its last snapshot with every arm and variance, or its busiest period.
--
-- @kind scratch
--
-- chosen_day: the day of that time; NULL if the arms were never recorded together
-- last_day: the day of its last row
with snapshots as (
    select * from {{ ref('observations') }}
    where {{ (settings.time_kind in ('cumulative', 'activity')) | literal }}
),

times as (
    select
        experiment,
        metric,
        day,
        count(distinct arm) as arms,
        bool_and(units < 2 or variance is not null) as has_variances,
        sum(units) as units
    from snapshots
    group by experiment, metric, day
),

whole as (
    select experiment, metric, count(distinct arm) as all_arms, max(day) as last_day
    from snapshots
    group by experiment, metric
)

select
    experiment,
    metric,
    arg_max(day, (units > 0, has_variances, {{ 'units' if settings.time_kind == 'activity' else 0 }}, day))
    filter (where arms = all_arms) as chosen_day,
    last_day
from times
inner join whole using (experiment, metric)
group by experiment, metric, last_day
