-- What was recorded for each arm, by time and segment?
-- One row per experiment, metric, arm, time and segment, as given. Cumulative rows overlap: `cells` adds up.
--
-- time: an ISO date or a number of days; for unit rows, the day on which the units entered
-- day: days since the experiment's start
-- segment: the group of units, as given
-- units: how many units were counted; clusters, where whole clusters were randomised
-- mean: their mean outcome; for a ratio, the mean of its numerator
-- variance: the sample variance of a unit's outcome, over n - 1; NULL if unknown
-- third_moment: the mean cubed deviation from the mean; NULL if unknown
-- denominator_mean: for a ratio, the mean of a unit's denominator
-- denominator_variance: the sample variance of a unit's denominator
-- denominator_covariance: the sample covariance of the outcome and the denominator
-- pre_mean: the mean of a unit's value before the experiment
-- pre_variance: the sample variance of the value before the experiment
-- pre_covariance: the sample covariance of the outcome and the value before the experiment
-- pre_denominator_covariance: the sample covariance of the denominator and the value before the experiment
-- untriggered_units: units that were assigned but never triggered; not among units
-- untriggered_total: the sum of their outcomes, and of the other units' from before they triggered
-- untriggered_denominator_total: the sum of their denominators
with recorded as (
    select
        summaries.*,
        origin,
        metrics.is_binary and denominator_mean is null as is_binary,
        round(mean * units) / nullif(units, 0) as rate
    from {{ ref('summaries') }} as summaries
    inner join {{ ref('screened_experiments') }} using (experiment)
    inner join {{ ref('metrics') }} using (metric)
    where reason is null
)

select
    experiment,
    metric,
    arm,
    time_label(instant, times_are_dates) as time,
    round(instant - origin, 9) as day,
    segment,
    units,
    -- A count fixes every moment, whichever way the input worked them out.
    if(is_binary, rate, mean) as mean,
    case when units > 1 then if(is_binary, rate * (1 - rate) * units / (units - 1), variance) end as variance,
    case when units > 0 then if(is_binary, rate * (1 - rate) * (1 - 2 * rate), third_moment) end as third_moment,
    {{ staging.further_moments[1:] | join(', ') }}
from recorded
cross join {{ ref('input_traits') }}
order by experiment, metric, arm, instant, segment
