-- What an arm with this true mean records, given a standard normal draw. A count is given the binomial's skew by one
-- Cornish-Fisher term.
create macro noisy_mean(family, mean, units, variance, noise) as case
    when family = 'count' then least(
        greatest(
            round(
                units * mean + noise * sqrt(units * greatest(mean * (1 - mean), 0))
                + (1 - 2 * mean) * (noise * noise - 1) / 6
            ),
            0
        ),
        units
    ) / units
    else mean + noise * sqrt(variance / units)
end;

-- The variance of results that should be alike over that of sampling, from their chi-square: the estimate under an
-- inverse chi-square prior that is worth four A/A tests with no excess.
create macro shrunk_dispersion(statistic, freedom) as greatest((statistic + 4) / (freedom + 4), 1);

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
