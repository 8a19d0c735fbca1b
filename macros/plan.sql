-- A planned test's sizes and its lift. Give the lift to get the units, the mean units per arm to get the detectable
-- lift, or both to get the power. A NULL variance means a conversion rate. `inflation` is a sequential design's.
create macro plan_sizes(
    baseline, variance, planned_lift, planned_units, arms, control_share,
    critical_z, planned_power, direction, inflation
) as table
    with split as (
        select
            (1 - control_share) / (arms - 1) / control_share as ratio,
            coalesce(
                planned_units * arms * control_share / inflation,
                units_needed(baseline, variance, direction * planned_lift, ratio, critical_z, planned_power)
            ) as control_fixed
    ),

    fixed as (
        select *, control_fixed * ratio as treatment_fixed from split
    )

    select
        direction * coalesce(
            planned_lift,
            detectable_lift(baseline, variance, control_fixed, treatment_fixed, critical_z, planned_power, direction)
        ) as lift,
        case
            when planned_lift is null or planned_units is null then planned_power
            else power_at(baseline, variance, direction * planned_lift, control_fixed, treatment_fixed, critical_z)
        end as power,
        -- Rounding error must not add a unit to a size that was given.
        ceil(control_fixed * inflation - 1e-6) as control_units,
        ceil(treatment_fixed * inflation - 1e-6) as treatment_units,
        gap_error(control_fixed, baseline, variance, treatment_fixed, baseline, variance) / abs(baseline) as lift_error
    from fixed;

-- What to expect of one treatment whose true lift comes from a mixture of normals (lists, as in `priors`), when
-- its lift is measured with this standard error and wins above critical_z. A real win has a true lift above zero.
create macro plan_outlook(centres, spreads, weights, lift_error, critical_z) as table
    with components as (
        select unnest(centres) as centre, unnest(spreads) as spread, unnest(weights) as weight
    ),

    tails as (
        select
            *,
            sqrt(spread * spread + lift_error * lift_error) as observed_spread,
            (centre - critical_z * lift_error) / observed_spread as margin,
            -- The true lifts that are no gain and yet could win, in 200 steps.
            greatest(centre - 8 * spread, -6 * lift_error) as lowest,
            greatest(least(centre + 8 * spread, 0) - lowest, 0) / 200 as step
        from components
    ),

    false_wins as (
        select
            sum(
                weight * case
                    when spread = 0 then case when centre <= 0 then 1 / 200 else 0 end
                    else step * normal_density((true_lift - centre) / spread) / spread
                end * normal_cdf(true_lift / lift_error - critical_z)
            ) as chance
        from (select *, lowest + step * (unnest(range(200)) + 0.5) as true_lift from tails) as grid
    ),

    wins as (
        select
            sum(weight * normal_cdf(margin)) as chance,
            sum(weight * (centre * normal_cdf(margin) + observed_spread * normal_density(margin))) as apparent,
            sum(weight * (centre * normal_cdf(margin) + spread * spread / observed_spread * normal_density(margin)))
                as actual
        from tails
    )

    select
        wins.chance as chance_of_win,
        greatest(wins.chance - false_wins.chance, 0) as chance_of_real_win,
        safe_divide(apparent, wins.chance) as apparent_lift_of_win,
        safe_divide(actual, wins.chance) as real_lift_of_win,
        case when actual > 0 then apparent / actual end as exaggeration
    from wins
    cross join false_wins;
