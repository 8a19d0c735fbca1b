-- The fractional part of a number, in whole steps of 2^-96. See total.
create macro fraction_steps(x) as try_cast((x - trunc(x)) * 7.922816251426434e28 as hugeint);

-- A sum, from the sums of its terms' whole parts and of their fraction steps. See total.
create macro rejoined(wholes, steps) as wholes + steps / 7.922816251426434e28;

-- Aggregate: a sum that is the same to the last bit in any order of the rows, and so on any number of threads.
-- Whole parts and fractions are added apart, each exactly. Past 9e15, or under 1e-22, it is an ordinary sum.
create macro total(x) as case
    when max(abs(x)) < 1e-22 then sum(x)
    else rejoined(sum(trunc(x)), sum(fraction_steps(x)))
end;

-- Aggregate: as total, for a mean.
create macro mean_of(x) as total(x) / count(x);

-- Aggregate: as total, for a weighted mean.
create macro weighted_mean(x, weight) as total(x * weight) / total(weight);
