-- Where does each design stop on A/A tests? One deal of twenty looks serves every schedule.
-- One row an A/A test and design that stops on it.
--
-- @kind scratch
{% import 'deals.jinja' as deals %}
{% import 'peeking.jinja' as peeking %}
with shuffled as (
    select lineup, path, units as whole, variance, {{ deals.running('null', 40) }} as totals
    from {{ ref('null_arms') }}
),

steps as (
    select
        lineup, path, whole, variance,
        totals[20] as first_arm_total,
        unnest({{ range(1, 21) | list }}) as step,
        unnest(totals[1:20]) as total,
        unnest(totals[21:40]) as later_total
    from shuffled
),

looks as (
    select
        lineup, path, step,
        units_in(whole, step, 40) as units,
        total / units as mean,
        variance,
        units_in(whole, 20 + step, 40) - units_in(whole, 20, 40) as other_units,
        (later_total - first_arm_total) / other_units as other_mean,
        variance as other_variance
    from steps
)

{{ peeking.stops('looks', 20, ref('history_lineups'), ref('stopping_designs')) }}
