-- Where does each design stop on A/A tests? One deal of twenty looks serves every schedule.
-- One row per A/A test and design that stops on it.
--
-- @kind scratch
with shuffled as (
    select
        lineup, path, family, variance,
        units as whole,
        running_totals(key, 'null', replicate, family, units, estimate, variance, {{ range(1, 41) | list }}) as totals
    from {{ ref('null_arms') }}
),

-- The first twenty stretches are one pseudo-arm, and the last twenty the other.
steps as (
    select
        lineup, path, family, variance, whole,
        totals[20] as first_arm_total,
        unnest({{ range(1, 21) | list }}) as step,
        unnest(totals[1:20]) as so_far,
        unnest(totals[21:40]) as later_so_far
    from shuffled
),

looks as (
    select
        lineup, path, step, family, variance,
        units_in(whole, step, 40) as units,
        so_far / units as estimate,
        units_in(whole, 20 + step, 40) - units_in(whole, 20, 40) as other_units,
        (later_so_far - first_arm_total) / other_units as other_estimate,
        variance as other_variance
    from steps
),

{{ peeking.stops('looks', 20, ref('stopping_designs')) }}

select * from stops
