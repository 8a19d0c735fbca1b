-- Which arms can be compared in each experiment?
-- One row an experiment and metric with two comparable arms or more, its control among them if it has one.
--
-- @kind view
--
-- skew: that of the most skewed arm
with never_negative as (
    select metric from {{ ref('arms') }}
    group by metric
    having min(mean) >= 0
),

comparable as (
    select
        experiment, metric, arm, is_control, estimate, adjustments,
        cast(analysed_units as double) as size,
        size * pow(standard_error, 2) as unit_variance,
        -- Where skewness is not given: what is never negative is at least this skewed.
        coalesce(
            abs(skewness),
            case
                when metric in (select metric from never_negative) and variance > mean * mean and mean > 0
                    then sqrt(variance) / mean - mean / sqrt(variance)
            end,
            0
        ) as arm_skew
    from {{ ref('arms') }}
    where no_inference_reason is null
    order by experiment, metric, is_control desc, arm
),

listed as (
    select
        experiment, metric,
        bool_or(is_control) as has_control,
        count(adjustments) > 0 as is_adjusted,
        list(arm) as arms,
        list(draw_key({{ settings.seed }}, experiment, metric, arm)) as keys,
        list(size) as units,
        list(estimate) as means,
        list(unit_variance) as own_variances,
        sum(size) as total_units,
        sum(size * unit_variance) / sum(size) as pooled_variance,
        min(size) as fewest_units,
        max(size) as most_units,
        max(arm_skew) as skew
    from comparable
    group by experiment, metric
    having count(*) >= 2
)

select listed.*
from listed
semi join {{ ref('experiments') }} using (experiment, has_control)
