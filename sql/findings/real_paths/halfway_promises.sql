-- What would have been promised for each winner halfway through its test, and what was promised at the end?
-- One row per trusted lineup whose best treatment was significant at the time nearest its middle, if that is between
-- 30% and 70% of the way. Lifts are signed so that positive is better.
--
-- @kind scratch
-- @needs time_paths
with times as (
    select lineup, step, any_value(day) as on_day, max(on_day) over (partition by lineup) as last_day
    from {{ ref('path_periods') }}
    semi join {{ ref('trusted_lineups') }} using (lineup)
    semi join {{ ref('promisable_lineups') }} using (lineup)
    group by lineup, step
),

middles as (
    select lineup, step, on_day as halfway_day, last_day from times
    where on_day between 0.3 * last_day and 0.7 * last_day and on_day < last_day
    qualify row_number() over (partition by lineup order by abs(on_day - last_day / 2), step) = 1
),

winners as (
    select lineup, position, halfway_day, last_day
    from {{ ref('path_effects') }}
    inner join middles using (lineup, step)
    qualify row_number() over (partition by lineup order by difference desc, position asc) = 1
    and z > {{ effects.naive_z() }}
),

halfway_arms as (
    select path_arms.* from {{ ref('path_arms') }}
    semi join middles using (lineup, step)
    semi join winners using (lineup)
    -- A prior tells experiments apart by their first arm.
    qualify min(position) over (partition by lineup) = 1
),

{{ priors.steadied('halfway_arms') }},

replicated as (
    select *, 0 as replicate from steadied
),

{{ priors.under('posterior_intervals', 'replicated', ref('priors')) }}

select
    under_prior.metric, lineup, halfway_day, last_day,
    under_prior.lift as halfway_lift,
    finals.lift as final_lift,
    finals.lift not between under_prior.low and under_prior.high as is_missed
from under_prior
inner join winners using (lineup, position)
inner join {{ ref('arm_posteriors') }} as finals using (lineup, position)
