-- What is each arm's best estimate, after strata, ratios (the delta method) and CUPED?
-- One row an experiment, metric and arm that has units to compare.
--
-- @kind view
--
-- unit_variance: the variance of one unit's contribution to the estimate
-- adjustments: which of strata, ratio and CUPED apply; NULL if none
with linear as (
    select
        experiment, metric, arm, units, is_stratified, is_ratio, pre_mean, pre_variance,
        if(is_ratio, safe_divide(mean, denominator_mean), mean) as level,
        if(
            is_ratio,
            ratio_variance(level, variance, denominator_mean, denominator_variance, denominator_covariance),
            variance
        ) as level_variance,
        if(
            is_ratio,
            safe_divide(pre_covariance - level * pre_denominator_covariance, denominator_mean),
            pre_covariance
        ) as level_covariance
    from {{ ref('arm_moments') }}
    inner join {{ ref('metrics') }} using (metric)
),

slopes as (
    -- One slope an experiment, from within its arms, so that the effect itself can't bend it.
    select
        experiment, metric,
        sum((units - 1) * level_covariance) / sum((units - 1) * pre_variance) as slope,
        sum(units * pre_mean) / sum(units) as pre_average,
        -- The slope uses up a degree of freedom.
        sum(units - 1) / (sum(units - 1) - 1) as widening
    from linear
    where pre_mean is not null and level_covariance is not null
    group by experiment, metric
    having sum((units - 1) * pre_variance) > 0 and sum(units - 1) >= 20
)

select
    experiment, metric, arm, units,
    level - coalesce(slope * (pre_mean - pre_average), 0) as estimate,
    -- Rounding can leave a variance of zero just under it.
    abs(
        coalesce(widening * (level_variance - 2 * slope * level_covariance + slope * slope * pre_variance), level_variance)
    ) as unit_variance,
    nullif(
        concat_ws(', ', if(is_stratified, 'strata', null), if(is_ratio, 'ratio', null), if(slope is null, null, 'CUPED')),
        ''
    ) as adjustments
from linear
left join slopes using (experiment, metric)
