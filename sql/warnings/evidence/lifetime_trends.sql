-- Does an arm's effect on the same units change as they get used to it?
-- One row per experiment, metric and arm, from event rows. A ramp would give one arm's units less time, so it has none.
--
-- @kind scratch
--
-- is_fading: the earlier effect is the better one
with means as (
    select
        experiment, metric, arm, early_days, direction,
        early / units as early_mean,
        late / units as late_mean,
        (early_early / units - early_mean * early_mean) / (units - 1) as early_noise,
        (late_late / units - late_mean * late_mean) / (units - 1) as late_noise,
        (early_late / units - early_mean * late_mean) / (units - 1) as shared_noise
    from {{ ref('unit_halves') }}
    inner join {{ ref('arm_totals') }} using (experiment, metric, arm)
    inner join {{ ref('metrics') }} using (metric)
    anti join {{ ref('split_changes') }} using (experiment)
    anti join {{ ref('clustered_experiments') }} using (experiment)
    where not is_ratio and units >= 30
),

contrasts as (
    -- As for segments, the effect must change both as a difference and as a lift.
    select
        experiment, metric, own.arm, own.early_days,
        base.early_mean > 3 * sqrt(abs(base.early_noise)) and base.late_mean > 3 * sqrt(abs(base.late_noise))
            as has_lift,
        own.early_mean - base.early_mean - own.late_mean + base.late_mean as difference_gap,
        own.early_mean * base.late_mean - own.late_mean * base.early_mean as ratio_gap,
        safe_divide(
            pow(difference_gap, 2),
            own.early_noise + own.late_noise - 2 * own.shared_noise
            + base.early_noise + base.late_noise - 2 * base.shared_noise
        ) as difference_statistic,
        safe_divide(
            pow(ratio_gap, 2),
            0
            {% for one, other in [('own', 'base'), ('base', 'own')] %}
            + pow({{ other }}.late_mean, 2) * {{ one }}.early_noise
            + pow({{ other }}.early_mean, 2) * {{ one }}.late_noise
            - 2 * {{ other }}.early_mean * {{ other }}.late_mean * {{ one }}.shared_noise
            {% endfor %}
        ) as ratio_statistic,
        own.direction * if(has_lift, ratio_gap, difference_gap) > 0 as is_fading,
        effect_words(own.early_mean, base.early_mean, has_lift) as early_effect,
        effect_words(own.late_mean, base.late_mean, has_lift) as late_effect
    from {{ contrasts.pairs('means') }}
    where base.early_noise > 0 and base.late_noise > 0
)

select
    experiment, metric, arm,
    chi_square_tail(abs(least(difference_statistic, if(has_lift or is_positive, ratio_statistic, null))), 1) as p_value,
    is_fading,
    format('{} in a unit''s first {:.0f} days and {} after them', early_effect, early_days, late_effect) as trend
from contrasts
inner join (select metric, min(least(early_mean, late_mean)) >= 0 as is_positive from means group by metric)
    using (metric)
