-- What an arm with this true mean records, given a standard normal draw. With a NULL variance it is a count of
-- conversions over its units, given the binomial's skew by one Cornish-Fisher term.
create macro noisy_mean(mean, units, variance, noise) as coalesce(
    mean + noise * sqrt(variance / units),
    least(
        greatest(
            round(
                units * mean + noise * sqrt(units * greatest(mean * (1 - mean), 0))
                + (1 - 2 * mean) * (noise * noise - 1) / 6
            ),
            0
        ),
        units
    ) / units
);
