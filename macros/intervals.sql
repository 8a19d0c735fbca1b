-- The 97.5% point of Student's t, by its series in 1 / freedom: within 0.001 from 5 degrees of freedom.
create macro t_95(freedom) as 1.959963984540054 + (
    2.372271 + (2.822499 + (2.555850 + 1.589535 / freedom) / freedom) / freedom
) / nullif(freedom, 0);

-- How many standard errors a 95% interval over so many experiments needs. Their totals are skewed, so Student's t
-- is widened by the Edgeworth term of a Studentised mean, at a skewness of 1.5.
create macro skewed_t_95(experiments) as t_95(experiments - 1) * (1 + 2.4 / experiments);

-- One end of Wilson's interval for a rate: z is -1.96 for the low end of a 95% interval, 1.96 for the high.
create macro wilson_limit(rate, units, z) as case
    when rate = cast(z > 0 as integer) then rate
    else (rate + z * z / (2 * units) + z * sqrt(rate * (1 - rate) / units + pow(z / (2 * units), 2)))
        / (1 + z * z / units)
end;

-- How far one end of a group's own interval is from its estimate: Wilson's for a count, and t for a mean.
-- The quantile is negative for the low end.
create macro margin(family, units, estimate, variance, quantile) as case
    when family = 'count' then abs(wilson_limit(least(abs(estimate), 1), units, quantile) - estimate)
    else abs(quantile) * sqrt(variance / units)
end;

-- One end (side -1 or 1) of the interval for top / bottom, from their margins, for a positive bottom. With symmetric
-- margins it is Fieller's interval; with Wilson's, that of Donner and Zou (2012). It is found as a step away from the
-- ratio, so it is never on the wrong side of it, and it is NULL where that side has no bound.
create macro ratio_limit(top, top_margin, bottom, bottom_margin, correlation, side) as list_transform(
    [
        {
            'ratio': top / bottom,
            'noise': pow(top_margin - correlation * bottom_margin * top / bottom, 2)
            + (1 - correlation * correlation) * pow(bottom_margin * top / bottom, 2),
            'lean': side * bottom_margin * (bottom_margin * top / bottom - correlation * top_margin),
            'room': bottom * bottom - bottom_margin * bottom_margin
        }
    ],
    lambda it: case
        when it.noise <= 0 then it.ratio
        when it.room > 0 or (it.lean < 0 and pow(it.lean, 2) + it.room * it.noise >= 0)
            then it.ratio + side * it.noise / (sqrt(pow(it.lean, 2) + it.room * it.noise) - it.lean)
    end
)[1];

-- The fewest experiments from which a summary is given.
create macro fewest_experiments() as 10;

-- A ratio of sums over experiments, with its standard error clustered by experiment, from the sums of its two terms,
-- of their squares and of their product.
create macro ratio_of_sums(top, bottom, top_squares, products, bottom_squares, clusters) as list_transform(
    [
        {
            'ratio': safe_divide(top, bottom), 'size': abs(bottom), 'clusters': clusters,
            'top_squares': top_squares, 'products': products, 'bottom_squares': bottom_squares
        }
    ],
    lambda sums: {
        'ratio': sums.ratio,
        'clusters': sums.clusters,
        'error': sqrt(
            greatest(sums.top_squares - 2 * sums.ratio * sums.products + pow(sums.ratio, 2) * sums.bottom_squares, 0)
            * sums.clusters / nullif(sums.clusters - 1, 0)
        ) / nullif(sums.size, 0)
    }
)[1];

-- Aggregate, over one row per experiment: ratio_of_sums for sum(top) / sum(bottom).
create macro clustered_ratio(top, bottom) as ratio_of_sums(
    total(top), total(bottom), total(pow(top, 2)), total(cast(top as double) * bottom), total(pow(bottom, 2)),
    count(*) filter (where bottom != 0)
);

-- Aggregate: as clustered_ratio but quicker, for counts and halves, which a plain sum adds exactly.
create macro clustered_counts(top, bottom) as ratio_of_sums(
    sum(top), sum(bottom), sum(pow(top, 2)), sum(cast(top as double) * bottom), sum(pow(bottom, 2)),
    count(*) filter (where bottom != 0)
);

-- Aggregate, over one row per experiment: the standard error of sum(top) / sum(bottom), clustered by experiment.
create macro clustered_error(top, bottom) as struct_extract(clustered_ratio(top, bottom), 'error');

-- Aggregate, over one row per experiment: one end (side -1 or 1) of the 95% interval for sum(top) / sum(bottom).
create macro clustered_limit(top, bottom, side) as list_transform(
    [clustered_ratio(top, bottom)], lambda it: it.ratio + side * skewed_t_95(it.clusters) * it.error
)[1];

-- One end (side -1 or 1) of the 95% interval for a share, from its ratio_of_sums. It is Wilson's interval at the number
-- of independent trials that would be as precise, so it stays within 0 and 1 and has a width even with no hits.
create macro share_limit(clustered, side) as list_transform(
    [clustered],
    lambda it: wilson_limit(
        it.ratio,
        case when it.error > 1e-9 then it.ratio * (1 - it.ratio) / pow(it.error, 2) else it.clusters end,
        side * t_95(it.clusters - 1)
    )
)[1];

-- The quantile at p of a distribution known by its nine deciles, between which it is taken to be straight.
create macro between_deciles(deciles, p) as list_transform(
    [10 * least(greatest(p, 0.1), 0.9)],
    lambda tenths: deciles[cast(floor(tenths) as integer)] * (1 - tenths % 1)
    + deciles[cast(ceil(tenths) as integer)] * (tenths % 1)
)[1];
