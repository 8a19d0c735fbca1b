-- Did the experiment run for a whole week, so that every weekday is in it?
-- One row per experiment. Times given as numbers are days.
--
-- @kind scratch
--
-- not_applicable: It needs results at two times or more.
with days as (
    select experiment, day from {{ ref('observations') }}
    where day is not null and units > 0
    union
    select experiment, last_row_day as day from {{ ref('screened_experiments') }}
    where last_row_day is not null
),

steps as (
    select *, day - lag(day) over (partition by experiment order by day) as step from days
),

spans as (
    select
        experiment,
        case
            -- Clusters may all enter on the first day, so their steps say nothing of a period's length.
            when times_are_dates and experiment in (from {{ ref('clustered_experiments') }})
                then max(day) - min(day) + 1
            -- The last period lasts as long as the shortest step: two weekly rows cover 14 days.
            when {{ (settings.time_kind != 'cumulative') | literal }} then max(day) - min(day) + min(step)
            when times_are_dates then max(day) + min(step)
            -- A snapshot on day 7 of a count from 0 or 1 has a week behind it.
            else max(day) + cast(min(day) = 0 as integer)
        end as length
    from steps
    cross join {{ ref('input_traits') }}
    group by experiment, times_are_dates
    -- One summary row could stand for any length of time.
    having count(*) > 1
)

select
    experiment,
    if(length < 7 - 1e-6, 'warn', 'pass') as verdict,
    printf('It covers %g days.', round(length, 1))
    || if(verdict = 'warn', ' Weekdays and weekends draw different users: run whole weeks.', '') as detail
from spans
