-- Aggregate: the mean over all the units of disjoint groups.
create macro pooled_mean(units, mean) as case
    when count(*) = 1 then any_value(mean)
    else total(units * mean) / sum(units)
end;

-- Aggregate: the sample covariance of x and y over all the units of disjoint groups; a variance if x is y.
-- NULL if that of any group of two units or more is unknown.
create macro pooled_covariance(units, mean_x, mean_y, covariance) as case
    when count(*) = 1 then any_value(covariance)
    when count(covariance) filter (where units > 1) = count(*) filter (where units > 1)
        then (
            total((units - 1) * coalesce(covariance, 0))
            + (total(units * mean_x * mean_y) - total(units * mean_x) * total(units * mean_y) / sum(units))
        ) / (sum(units) - 1)
end;

-- The variance of one unit's contribution to a ratio of means, by the delta method.
create macro ratio_variance(ratio, variance, denominator_mean, denominator_variance, covariance) as (
    variance - 2 * ratio * covariance + ratio * ratio * denominator_variance
) / nullif(denominator_mean * denominator_mean, 0);

-- A group's level: its mean or, where there is a denominator, the ratio of the two means.
create macro level_of(mean, denominator_mean) as safe_divide(mean, coalesce(denominator_mean, 1));

-- The variance of one unit's contribution to level_of.
create macro level_variance(mean, variance, denominator_mean, denominator_variance, covariance) as case
    when denominator_mean is null then variance
    else ratio_variance(level_of(mean, denominator_mean), variance, denominator_mean, denominator_variance, covariance)
end;

-- How much to widen the delta method's variance over few clusters of unequal size. The largest pull the mean towards
-- themselves, which hides about 3 v / clusters of the variance, where v is the sizes' squared coefficient of
-- variation. They also leave fewer degrees of freedom, which costs about as much again.
create macro cluster_widening(clusters, mean_size, size_variance) as 1
+ 6 * size_variance / nullif(mean_size * mean_size * clusters, 0);

-- The mean of the units that are left when a part is taken out of the whole.
create macro mean_of_rest(units, mean, part_units, part_mean) as (units * mean - part_units * part_mean)
/ (units - part_units);

-- The squared standard error of an estimate, without bias.
create macro mean_noise(family, units, estimate, variance) as case
    when family = 'count' then estimate * (1 - estimate) / greatest(units - 1, 1)
    else variance / units
end;

-- A mean pulled towards an average by a prior that is worth `concentration` units.
create macro shrunk_mean(mean, units, average, concentration) as (units * mean + concentration * average)
/ (units + concentration);
