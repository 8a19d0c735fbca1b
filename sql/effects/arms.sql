-- What did each arm record, and what is the estimate that every finding starts from?
-- One row per experiment, metric and arm.
--
-- is_control: whether it is the experiment's control
-- units: the units recorded; clusters, where whole clusters were randomised
-- conversions: the units that converted, for a binary metric
-- mean: the recorded mean; for a ratio metric, the ratio
-- variance: the sample variance of one unit; for a ratio metric, by the delta method
-- skewness: of one unit, where the input gives it
-- analysed_units: the units behind the estimate: fewer where some periods had nothing to compare it with
-- estimate: the mean after the adjustments
-- standard_error: of the estimate, apart from level_error
-- level_error: the standard error that all the experiment's arms share, which CUPED takes from the pre-period's
--   average. It cancels in a difference, but not in a lift. 0 without CUPED
-- level_covariance: of that shared error with the arm's own. It is 0 where the arm has the experiment's slope
-- adjustments: which of clusters, strata (the allocation changed), ratio and CUPED apply; NULL if none
-- triggered_share: for a triggered metric, the share of the arm's units that triggered
-- triggered_share_of_total: for a triggered metric, the share of the arm's total that those units gave
-- no_inference_reason: why the arm can't be compared with others; NULL if it can
with {{ adjustments.adjusted(ref('arm_moments'), 'experiment, metric') }},

recorded as (
    select
        experiment, metric, arm,
        sum(untriggered_units) as untriggered_units,
        total(untriggered_total) as untriggered_total
    from {{ ref('cells') }}
    group by experiment, metric, arm
)

select
    experiment, metric, arm, is_control,
    coalesce(totals.units, 0) as units,
    if(is_binary and denominator_mean is null, cast(round(coalesce(totals.units * totals.mean, 0)) as bigint), null)
        as conversions,
    level_of(totals.mean, denominator_mean) as mean,
    abs(level_variance(totals.mean, totals.variance, denominator_mean, denominator_variance, denominator_covariance))
        as variance,
    safe_divide(third_moment, pow(abs(totals.variance), 1.5)) as skewness,
    coalesce(adjusted.units, 0) as analysed_units,
    estimate,
    sqrt(unit_variance / adjusted.units) as standard_error,
    level_error, level_covariance,
    adjustments,
    case
        when contains(adjustments, 'clusters') then steady(trigger_mean, 1)
        when is_triggered then totals.units / (totals.units + untriggered_units)
    end as triggered_share,
    if(is_triggered, safe_divide(totals.units * totals.mean, totals.units * totals.mean + untriggered_total), null)
        as triggered_share_of_total,
    case
        when totals.units is null then 'it has no units'
        when (experiment, arm) in (select (experiment, arm) from {{ ref('stray_arms') }} where is_switched_off)
            then 'it was planned to get no traffic'
        when (experiment, arm) in (select (experiment, arm) from {{ ref('ramped_arms') }})
            then 'the split of traffic changed, which biases cumulative totals. Export results by day of entry'
        when adjusted.units is null then 'it shares no period with the control, or with all the other arms'
        when adjusted.units < 2 then 'it has only one unit'
        when estimate is null then 'its denominator is zero'
        when unit_variance is null then 'its variance is not given'
    end as no_inference_reason
from recorded
inner join {{ ref('arm_labels') }} using (experiment, arm)
inner join {{ ref('metrics') }} using (metric)
left join {{ ref('arm_totals') }} as totals using (experiment, metric, arm)
left join {{ ref('trigger_arms') }} using (experiment, metric, arm)
left join adjusted using (experiment, metric, arm)
order by experiment, metric, is_control desc, arm
