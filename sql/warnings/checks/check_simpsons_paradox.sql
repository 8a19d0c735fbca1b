-- Under a changing allocation, would pooling the periods give the wrong effect?
-- One row per experiment that it applies to. Every other table already shows the stratified effect.
--
-- @kind scratch
--
-- not_applicable: It needs entry cohorts for two periods or more.
with stratified as (
    select
        experiment, metric, arm, mean, estimate,
        -- CUPED moves the estimate too, by up to the noise that it removes.
        pow(standard_error, 2) + if(contains(adjustments, 'CUPED'), variance / units, 0) as noise
    from {{ ref('arms') }}
    where contains(adjustments, 'strata')
),

gaps as (
    select
        experiment, metric, own.arm,
        own.estimate - base.estimate as effect,
        own.mean - base.mean as pooled_effect,
        effect_words(own.estimate, base.estimate, abs(base.estimate) > 3 * sqrt(base.noise)) as words,
        -- The two estimates share their units, so this overstates the noise of their gap.
        chi_square_tail(safe_divide(pow(effect - pooled_effect, 2), own.noise + base.noise), 1) as p_value
    from {{ contrasts.pairs('stratified') }}
),

{{ checks.discoveries('gaps') }}

select
    experiment, metric, p_value, verdict,
    format('Within periods, arm {} moves {} by {}, which is the effect shown. ', arm, metric, words) || case
        when not is_discovery then 'Pooling the periods would give much the same.'
        when effect * pooled_effect < 0
            then 'Pooling them would reverse it (Simpson''s paradox), since the allocation changed: '
            || 'disregard pooled reports.'
        else 'Pooling them would distort it, since the allocation changed: disregard pooled reports.'
    end as detail
from discoveries
{% if settings.time_kind != 'cumulative' %}
union all by name
select experiment, 'pass' as verdict, 'The allocation did not change, so the periods can be pooled.' as detail
from {{ ref('allocation_changes') }}
group by experiment
having not bool_or(is_changed)
{% else %}
union all by name
select
    experiment,
    if(count(arm) > 0, 'warn', 'pass') as verdict,
    coalesce(
        'No result is given for ' || string_agg(arm, ' and ' order by arm)
        || ': after a change of allocation, cumulative totals can bias or even reverse an effect (Simpson''s paradox).',
        'The allocation changed too briefly to bias the cumulative totals.'
    ) as detail
from {{ ref('split_changes') }}
left join {{ ref('ramped_arms') }} using (experiment)
where is_ramp
group by experiment
{% endif %}
