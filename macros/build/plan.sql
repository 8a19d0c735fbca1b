-- The conversion rates that an arm may show, with their chances. Where its count has over 150 likely values,
-- evenly spaced ones stand for the rest.
create macro likely_rates(units, true_rate) as table
    with rate as (
        select least(greatest(true_rate, 1e-100), 1 - 1e-16) as p, 5 * sqrt(units * p * (1 - p)) + 3 as reach
    ),

    span as (
        select
            p / (1 - p) as odds,
            greatest(ceil(units * p - reach), 0) as fewest,
            least(floor(units * p + reach), units) as most,
            ceil((most - fewest) / 150) as stride
        from rate
    ),

    counts as (
        select *, fewest + stride * unnest(range(cast((most - fewest) / stride as bigint) + 1)) as hits from span
    ),

    -- Each chance follows from the one before, because lgamma loses its digits at a trillion units.
    steps as (
        select
            hits,
            hits - (stride - 1) / 2 as midway,
            if(hits = fewest, 0, stride * ln(odds * (units - midway + 1) / midway)) as step
        from counts
        where hits <= most
    ),

    climbed as (
        select hits, sum(step) over (order by hits) as log_chance from steps
    ),

    weighted as (
        select hits, exp(log_chance - max(log_chance) over ()) as weight from climbed
    )

    select hits / units as rate, weight / sum(weight) over () as chance from weighted;

-- The chances that the readout's test of two conversion rates finds a rise, and that it finds a fall.
create macro rate_verdicts(control_units, control_rate, treatment_units, treatment_rate, critical_z) as table
    with outcomes as (
        select
            control.chance * treatment.chance as chance,
            tested_z('count', treatment_units, treatment.rate, null, control_units, control.rate, null) as z
        from likely_rates(control_units, control_rate) as control
        cross join likely_rates(treatment_units, treatment_rate) as treatment
        where control.chance * treatment.chance > 1e-9
    )

    select sum(if(z > critical_z, chance, 0)) as rise, sum(if(z < -critical_z, chance, 0)) as fall from outcomes;

-- The variances that an arm of normal units may show, with their chances: 50 steps of the chi distribution.
create macro likely_variances(units, true_variance) as table
    with span as (
        select 5 / sqrt(2 * (units - 1)) as reach, greatest(1 - reach, 0) as lowest
    ),

    grid as (
        select lowest + (1 + reach - lowest) * (unnest(range(50)) + 0.5) / 50 as sd_ratio from span
    ),

    weighted as (
        select sd_ratio, exp((units - 2) * ln(sd_ratio) - (units - 1) * (sd_ratio * sd_ratio - 1) / 2) as weight
        from grid
    )

    select true_variance * sd_ratio * sd_ratio as variance, weight / sum(weight) over () as chance from weighted;

-- The chances that the readout's test of two means finds a rise, and that it finds a fall.
create macro mean_verdicts(control_units, control_mean, treatment_units, treatment_mean, true_variance, critical_z)
as table
    with outcomes as (
        select
            control.chance * treatment.chance as chance,
            -- The readout takes a metric that is never negative to be at least this skewed.
            safe_divide(sqrt(true_variance), greatest(least(control_mean, treatment_mean), 0)) as variation,
            variance_floor(
                (control_units * control.variance + treatment_units * treatment.variance)
                / (control_units + treatment_units),
                least(control_units, treatment_units),
                greatest(control_units, treatment_units),
                variation - 1 / variation
            ) as floor_variance,
            greatest(control.variance, floor_variance) as control_variance,
            greatest(treatment.variance, floor_variance) as treatment_variance
        from likely_variances(control_units, true_variance) as control
        cross join likely_variances(treatment_units, true_variance) as treatment
        where control.chance * treatment.chance > 1e-9
    ),

    needed as (
        select
            chance,
            gap_error(control_units, 0, true_variance, treatment_units, 0, true_variance) as true_error,
            (treatment_mean - control_mean) / true_error as expected_z,
            -t_quantile(
                normal_tail(critical_z),
                welch_freedom(control_units, control_variance, treatment_units, treatment_variance)
            ) * gap_error(control_units, 0, control_variance, treatment_units, 0, treatment_variance)
            / true_error as needed_z
        from outcomes
    )

    select
        sum(chance * normal_cdf(expected_z - needed_z)) as rise,
        sum(chance * normal_cdf(-expected_z - needed_z)) as fall
    from needed;

-- A metric's prior for a new experiment of a typical team, as the lists that plan_outlook takes.
create macro plan_prior(prior_table, for_metric, baseline, lift_error) as table
with moved as (
    select
        *,
        prior_stretch_at(prior_row, baseline, lift_error, null, null) as stretch,
        prior_tilt_at(prior_row, null, null) as tilt
    from whole_priors(prior_table) as prior_row
    where metric = for_metric and kind is null
)

select
    list((centre + tilt * spread) * stretch order by shared, spread, centre) as centres,
    list(spread * stretch order by shared, spread, centre) as spreads,
    list(weight order by shared, spread, centre) as weights,
    any_value(dispersion) as dispersion,
    any_value(experiments) as experiments
from moved;
