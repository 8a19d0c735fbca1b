-- The chance that a standard normal exceeds |z|, to a relative error of 1e-12.
-- It is the midpoint rule on an integral for erfc, plus the term that the integrand's pole adds.
create macro normal_tail(z) as list_transform(
    [abs(cast(z as double)) / sqrt(2)],
    lambda x: case
        when x > 27 then 0
        else
            x * exp(-x * x) / (2 * pi()) * (
                0
                {% for step in range(12) %}
                {% set node = (step * 0.5 + 0.25) ** 2 %}
                + {{ '%.17e' % (2.718281828459045 ** -node) }} / (x * x + {{ '%.6e' % node }})
                {% endfor %}
            )
            + case when x < 2 * pi() then 1 / (exp(4 * pi() * x) + 1) else 0 end
    end
)[1];

-- The standard normal distribution function.
create macro normal_cdf(z) as list_transform(
    [cast(z as double)], lambda point: cast(point > 0 as double) + case
        when point > 0 then -1
        else 1
    end * normal_tail(point)
)[1];

-- The standard normal density.
create macro normal_density(z) as exp(-pow(z, 2) / 2) / sqrt(2 * pi());

-- The two-sided p-value of a z-score.
create macro two_sided_p(z) as 2 * normal_tail(z);

-- The z-score with a share p of the standard normal below it; NULL unless p is between 0 and 1.
-- Newton's method on the log of the nearer tail.
create macro normal_quantile(p) as case  -- noqa: PRS
    when p > 0 and p < 1
        then sign(p - 0.5) * list_reduce(
            range(8)::double[],
            lambda guess, step: guess
            + ln(normal_tail(guess) / least(p, 1 - p)) * normal_tail(guess) / normal_density(guess),
            sqrt(-2 * ln(2 * least(p, 1 - p)))
        )
end;

-- The chance that a chi-square with whole degrees of freedom exceeds a statistic. It is a finite sum of Poisson terms.
create macro chi_square_tail(statistic, freedom) as list_transform(
    [{'half': cast(statistic as double) / 2, 'freedom': cast(freedom as bigint)}],
    lambda it: case
        when it.freedom < 1 or it.freedom is null or it.half < 0 or isnan(it.half) then null
        when it.half = 0 then 1
        when it.half > 1e300 then 0
        when it.half > 0 then least(
            coalesce(
                list_sum(
                    list_transform(
                        range(it.freedom - 2, -1, -2),
                        lambda twice: exp(twice / 2 * ln(it.half) - it.half - lgamma(twice / 2 + 1))
                    )
                ),
                0
            )
            + case when it.freedom % 2 = 1 then 2 * normal_tail(sqrt(2 * it.half)) else 0 end,
            1
        )
    end
)[1];
