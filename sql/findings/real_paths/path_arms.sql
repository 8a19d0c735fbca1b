-- What would each arm's estimate have been, had the experiment been read at each step?
-- One row per lineup, step and arm, where two arms can be compared. It is as in `estimates`.
--
-- @kind scratch
with moments as (
{% if settings.time_kind == 'cumulative' %}
    select *, false as is_stratified from {{ ref('path_periods') }}
{% else %}
    select cohorts.*, experiment from {{ ref('cohort_moments') }} as cohorts
    inner join {{ ref('lineups') }} using (lineup)
{% endif %}
),

{{ adjustments.adjusted('moments', 'lineup, metric, step') }},

usable as (
    select
        lineup, step, arm, position, is_control, has_control, lineups.family, direction, has_lift, lineups.skew,
        adjusted.estimate, unit_variance,
        cast(adjusted.units as double) as units
    from adjusted
    inner join {{ ref('estimates') }} using (lineup, arm)
    inner join {{ ref('lineups') }} using (lineup)
    where adjusted.units >= 2 and adjusted.estimate is not null and unit_variance is not null
),

{{ effects.comparable('usable', 'lineup, step') }}

select * from comparable
