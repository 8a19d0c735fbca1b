-- Which treatment leads at each of five equal looks through the traffic that decides, where it passes a single test?
-- One row per deal and look. An experiment with under twenty units in an arm has none.
--
-- @kind scratch
--
-- position: the leader's
-- z: of the leader against the control, or against the other arms
-- test_error: the standard error behind z
{% set looks = [1, 2, 3, 4, 5] %}
with large_enough as (
    select lineup, has_control, has_lift, sqrt(dispersion) as excess from {{ ref('lineups') }}
    inner join {{ ref('noise_factors') }} using (metric)
    where selected_part(fewest_units, 0.5) >= 10
),

shuffled as (
    select
        *,
        unnest({{ looks }}) as look,
        unnest(
            running_totals(key, 'rules', replicate, family, selected_units, selected_estimate, variance, {{ looks }})
        ) as so_far
    from {{ ref('rule_arms') }}
    inner join large_enough using (lineup)
),

looks as (
    select
        lineup, replicate, look, position, is_control, family, direction, has_control, has_lift, variance, key, excess,
        units_in(selected_units, look, 5) as units,
        so_far / units as estimate
    from shuffled
),

{{ effects.compared('looks', 'lineup, replicate, look') }}

select lineup, replicate, look, position, z / excess as z, test_error * excess as test_error from compared
where not is_control
qualify compared.z > {{ effects.naive_z() }} and row_number() over (
    partition by lineup, replicate, look order by standing(difference, key, position, replicate) desc
) = 1
