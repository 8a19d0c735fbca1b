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
