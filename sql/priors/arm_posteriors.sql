-- What does the prior make of each arm, on all its traffic?
-- One row per row of `steady_arms`. Estimates and lifts are signed so that higher is better.
--
-- @kind scratch
--
-- low: with high, the lift's 95% interval
-- variance: of the lift
-- noisy_lift: the lift if arms are as noisy as they may be
with {{ priors.under('posterior_intervals', ref('steady_arms'), ref('priors')) }},

-- The prior does not see the error that CUPED gives to all arms alike, which moves a lift through its baseline.
shared_errors as (
    select
        lineup, position, level_error, level_covariance,
        sum(if(is_control, level_covariance, 0)) over (partition by lineup) as baseline_covariance
    from {{ ref('estimates') }}
),

widened as (
    select
        under_prior.*,
        coalesce(safe_divide(greatest(
            pow(lift, 2) * (pow(level_error, 2) + 2 * baseline_covariance)
            - 2 * lift * sign(baseline) * (level_covariance - baseline_covariance),
            0
        ), pow(baseline, 2)), 0) as more_variance
    from under_prior
    inner join shared_errors using (lineup, position)
)

select
    * exclude (metric, replicate, more_variance) replace (
        variance + more_variance as variance,
        lift - sqrt(pow(lift - low, 2) + pow(1.96, 2) * more_variance) as low,
        lift + sqrt(pow(high - lift, 2) + pow(1.96, 2) * more_variance) as high
    )
from widened
