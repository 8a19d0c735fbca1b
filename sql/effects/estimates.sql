-- What is the estimate of each arm that can be compared? Every finding starts here.
-- One row per experiment, metric and arm, where two arms or more can be compared, including any control.
--
-- family: count (units that did or did not convert, which are dealt exactly) or mean (dealt by normal theory).
--   A conversion rate that was adjusted is a mean
-- units: the units behind the estimate
-- variance: of one unit, as tests use it. A small arm of a skewed metric gets at least the pooled variance
-- skew: the size of the skewness of a mean's units; 0 for a count
-- lineup: a number for the experiment and metric, which is quicker to join on than their names
-- position: a number for the arm within its lineup, from 1: the control first, and the others by name
with usable as (
    select
        experiment, metric, arm, is_control, has_control, estimate, standard_error, level_error, level_covariance,
        if(is_binary and count(adjustments) over lineup = 0, 'count', 'mean') as family,
        cast(row_number() over lineup as integer) as position,
        cast(analysed_units as double) as units,
        analysed_units * pow(standard_error, 2) as unit_variance,
        case
            when family = 'count' then 0
            when skewness is not null then abs(skewness)
            -- What is never negative is at least this skewed.
            when metric in (from {{ ref('never_negative_metrics') }}) and variance > mean * mean and mean > 0
                then sqrt(variance) / mean - mean / sqrt(variance)
            else 0
        end as skew
    from {{ ref('arms') }}
    inner join {{ ref('metrics') }} using (metric)
    inner join {{ ref('experiments') }} using (experiment)
    where no_inference_reason is null
    window lineup as (
        partition by experiment, metric order by is_control desc, arm asc
        rows between unbounded preceding and unbounded following
    )
),

{{ effects.comparable('usable', 'experiment, metric') }},

numbers as (
    select experiment, metric, cast(row_number() over (order by experiment, metric) as integer) as lineup from floors
)

select
    experiment, metric, arm, is_control, family, units, estimate, standard_error, variance, skew, lineup, position,
    level_error, level_covariance
from comparable
inner join numbers using (experiment, metric)
order by lineup, position
