-- What lift could each experiment have detected, and what power did it have for the lift that was there?
-- One row per experiment and metric, taken as a two-arm test: its control against a treatment of the mean
-- size or, with no control, two arms of the mean size at its average.
--
-- baseline: the control's estimate, or the experiment's average
-- units_per_arm: the mean units of its arms
-- detectable_lift: the improvement that it had the wanted power (80%) for; NULL if a rate has no room for it,
--   or the baseline is too near zero
-- textbook_lift: the same by the usual formula, which ignores that a higher rate varies more
-- held_out_lift: its winner's lift on the held-out half, averaged over replicates; positive is better
-- realised_power: its power for held_out_lift, a negative one counting as zero
-- is_powered: held_out_lift is at least detectable_lift
-- unit_variance: the variance of one unit; NULL for conversions
-- units_needed: the units per arm that it would need for the wanted power at held_out_lift; NULL unless that is positive
{% set power = settings.power | literal %}
with real_lifts as (
    select lineup, mean_of(held_out_lift) as held_out_lift from {{ ref('winners') }}
    group by lineup
),

designs as (
    select
        experiment, metric, direction, held_out_lift, baseline,
        if(has_lift and (family = 'count' or is_varying), baseline, null) as base,
        nullif(given_variance(family, average_variance), 0) as unit_variance,
        total_units / arms as units_per_arm,
        control_else(lineups.control_units, units_per_arm) as control_units,
        (total_units - control_else(lineups.control_units, units_per_arm)) / (arms - 1) as treatment_units,
        {{ effects.naive_z() }} as naive_z
    from {{ ref('lineups') }}
    inner join real_lifts using (lineup)
)

select
    experiment, metric, baseline, unit_variance, units_per_arm,
    detectable_lift(base, unit_variance, control_units, treatment_units, naive_z, {{ power }}, direction) as detectable_lift,
    textbook_lift(base, unit_variance, control_units, treatment_units, naive_z, {{ power }}) as textbook_lift,
    held_out_lift,
    power_at(
        base, unit_variance, direction * (held_out_lift + abs(held_out_lift)) / 2, control_units, treatment_units, naive_z
    ) as realised_power,
    if(realised_power is null, null, coalesce(held_out_lift >= detectable_lift, false)) as is_powered,
    ceil(
        units_needed(base, unit_variance, if(held_out_lift > 0, direction * held_out_lift, null), 1, naive_z, {{ power }})
    ) as units_needed
from designs
order by experiment, metric
