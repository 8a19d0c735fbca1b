-- The readout's test of two arms, as the z-score with its p-value: Welch's t for means and, for counts, the pooled
-- z-test, or Fisher's exact test where a cell expects under 25.
create macro tested_z(family, units, mean, variance, other_units, other_mean, other_variance) as case
    when family != 'count'
        then t_as_z(
            (mean - other_mean) / gap_error(units, mean, variance, other_units, other_mean, other_variance),
            welch_freedom(units, variance, other_units, other_variance)
        )
    when
        least(units, other_units) * (0.5 - abs(0.5 - (units * mean + other_units * other_mean) / (units + other_units)))
        < 25
        then fisher_as_z(units, mean, other_units, other_mean)
    else (mean - other_mean) / gap_error(units, mean, null, other_units, other_mean, null)
end;
