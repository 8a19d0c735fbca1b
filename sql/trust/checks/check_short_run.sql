-- Did the experiment run for a whole week, so that every weekday is in it?
-- One row an experiment. Times given as numbers are days.
--
-- @kind scratch
{% import 'checks.jinja' as checks %}
with days as (
    select experiment, day from {{ ref('observations') }}
    where day is not null and units > 0
    union
    select experiment, last_row_day as day from {{ ref('screened_experiments') }}
    where last_row_day is not null
),

spans as (
    select
        experiment,
        {% if settings.time_kind == 'cumulative' and not source.times_are_dates %}
        -- A snapshot on day 7 of a count from 0 or 1 has a week behind it.
        max(day) + cast(min(day) = 0 as integer) as length
        {% else %}
        -- The last period lasts as long as the shortest step: two weekly rows cover 14 days.
        max(day) - {{ 0 if settings.time_kind == 'cumulative' else 'min(day)' }} + coalesce(min(step), 1) as length
        {% endif %}
    from (select *, day - lag(day) over (partition by experiment order by day) as step from days)
    group by experiment
    -- One summary row could stand for any length of time.
    having count(*) > 1
),

judged as (
    select
        experiment,
        null as p_value,
        if(length < 7 - 1e-6, 'warn', 'pass') as verdict,
        printf('It covers %g days.', round(length, 1))
        || if(verdict = 'warn', ' Weekdays and weekends draw different users: run whole weeks.', '') as detail
    from spans
)

{{ checks.verdicts('short_run', 'judged', 'It needs results at two times or more.', false) }}
