-- The standard error that a test of two arms uses. With NULL variances the means are conversion rates,
-- and it is that of the pooled rate; otherwise it is Welch's.
create macro gap_error(units, mean, variance, other_units, other_mean, other_variance) as nullif(
    sqrt(
        coalesce(
            variance / units + other_variance / other_units,
            (cast(mean as double) * units + cast(other_mean as double) * other_units) / units / other_units
            * abs(
                1 - (cast(mean as double) * units + cast(other_mean as double) * other_units)
                / (cast(units as double) + other_units)
            )
        )
    ),
    0
);

-- The Welch-Satterthwaite degrees of freedom of a difference in means.
create macro welch_freedom(units, variance, other_units, other_variance) as safe_divide(
    pow(variance / units + other_variance / other_units, 2),
    pow(variance / units, 2) / greatest(units - 1, 1)
    + pow(other_variance / other_units, 2) / greatest(other_units - 1, 1)
);

-- The z-score of one rate against another, accurate in the tails even when conversions are few: the signed root
-- of the likelihood ratio, plus a sixth of the count's skewness, with Sheppard's correction for whole numbers.
create macro likelihood_z(units, rate, other_units, other_rate) as list_transform(
    [(units * cast(rate as double) + other_units * cast(other_rate as double)) / (units + other_units)],
    {% set spread = 'pooled * (1 - pooled) * units * other_units / (units + other_units)' %}
    lambda pooled: (
        sign(rate - other_rate) * sqrt(
            2 * abs(
                0
                {% for side in ['', 'other_'] %}
                {% for seen, expected in [(side ~ 'rate', 'pooled'), ('(1 - ' ~ side ~ 'rate)', '(1 - pooled)')] %}
                + case
                    when {{ seen }} > 0 then {{ seen }} * ln({{ seen }} / {{ expected }}) * {{ side }}units
                    else 0
                end
                {% endfor %}
                {% endfor %}
            )
            * {{ spread }}
        ) + (1 - 2 * pooled) * (other_units - units) / (units + other_units) / 6
    ) / sqrt({{ spread }} + 1 / 12)
)[1];

-- The least variance that a test gives an arm. A small arm that missed the rare large values understates its own
-- variance, and beside a larger arm Welch's test then rejects too often. So there none is taken below the pooled one.
create macro variance_floor(pooled_variance, fewest_units, most_units, skew) as case
    when skew > 2 and most_units > 1.25 * fewest_units and fewest_units < 355 * skew * skew then pooled_variance
    else 0
end;

-- Sidak's correction: the chance that any of several tests reaches p. A fraction of tests undoes it.
create macro sidak(p, tests) as case when p < 1e-9 or tests = 1 then p * tests else 1 - pow(1 - p, tests) end;

-- The |z| at which the mixture SPRT stops, when it mixes a normal of this width over the difference.
-- Stopping there at any time has a false positive rate under alpha (Johari, Koomen, Pekelis and Walsh, 2017).
create macro msprt_bound(standard_error, width, alpha) as sqrt(
    (1 + pow(standard_error / width, 2)) * (ln(1 + pow(width / standard_error, 2)) - 2 * ln(alpha))
);
