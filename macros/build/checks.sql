-- The raw p-value under which assignment is taken to be broken.
create macro assignment_level() as 0.001;

-- The largest split_gap that is likelier a fault than a decision: an arm that lost a fifth of its units.
create macro largest_fault() as 1.25;

-- The p-value of observed shares of so many units against planned ones.
create macro split_p(units, shares, plan) as chi_square_tail(
    split_statistic(units, shares, plan), greatest(len(list_filter(plan, lambda share: share > 0)) - 1, 1)
);

-- Shares as people write them: 52.1/47.9. A small gap can be a fault in a large test, so more units show more digits.
create macro split_words(shares, units := 0) as array_to_string(
    list_transform(
        shares,
        lambda share: printf('%g', round(100 * share, 1 + cast(units > 1e5 as integer) + cast(units > 1e7 as integer)))
    ),
    '/'
);

-- A mean against its baseline: +12.3%, or the plain difference where the baseline is too near zero.
create macro effect_words(mean, baseline, has_lift) as if(
    has_lift and baseline != 0,
    printf('%+.1f%%', 100 * (mean - baseline) / abs(baseline)),
    printf('%+.3g', mean - baseline)
);

-- A time as people say it: a date, or 'day 3'.
create macro time_words(time) as if(try_cast(time as double) is null, time, 'day ' || time);

-- The variance of results that should be alike over that of sampling, from their chi-square: the estimate under an
-- inverse chi-square prior that is worth four A/A tests with no excess.
create macro shrunk_dispersion(statistic, freedom) as greatest((statistic + 4) / (freedom + 4), 1);
