-- Does one unit drive a result?
-- One row per experiment. It warns where a single value moves a difference by two standard errors of the capped
-- result, which is enough to make or to hide a significant one.
--
-- @kind scratch
--
-- not_applicable: It needs 30 singly randomised units per arm, and a metric that is not 0 or 1.
with compared as (
    select
        experiment, metric, own.arm, own.cap,
        if(own.pull >= base.pull, own.largest, base.largest) as largest,
        if(own.pull >= base.pull, own.arm, base.arm) as its_arm,
        greatest(own.pull, base.pull) / sqrt(abs(own.capped_noise + base.capped_noise) + 1e-300) as errors,
        abs(base.capped_mean) > 3 * sqrt(abs(base.capped_noise)) as has_lift,
        effect_words(own.mean, base.mean, has_lift) as effect,
        effect_words(own.capped_mean, base.capped_mean, has_lift) as capped_effect,
        pow(own.capped_mean - base.capped_mean, 2) as squared_gap,
        chi_square_tail(safe_divide(squared_gap, own.capped_noise + base.capped_noise), 1) as capped_p
    from {{ contrasts.pairs(ref('capped_arms')) }}
    inner join (select experiment, metric, min(units) as fewest_units from {{ ref('arm_totals') }} group by all)
        using (experiment, metric)
    anti join {{ ref('clustered_experiments') }} using (experiment)
    where fewest_units >= 30 and errors is not null
)

select
    experiment, metric,
    if(errors > 2, 'warn', 'pass') as verdict,
    if(
        errors > 2,
        format(
            'An outlier drives the result: one unit in arm {} has {} of {:.6g}. '
            || 'Arm {} shows {}, and {}{} capped at {:.4g}. ',
            its_arm, metric, largest, arm, effect, capped_effect,
            coalesce(printf(' (p = %.2g)', capped_p), ''), cap
        ) || 'Check whether it is a bot or an error, and set a cap before the next test.',
        'No single unit drives a result. '
        || format('Arm {} moves {} by {}, and by {} capped.', arm, metric, effect, capped_effect)
    ) as detail
from compared
qualify row_number() over (partition by experiment order by errors desc, metric, arm) = 1
