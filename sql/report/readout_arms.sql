-- How did each arm come out, in a word?
-- One row per experiment, metric and arm, the control included.
--
-- @kind view
--
-- name: the arm's headline where it has one, or else its id
-- result: better or worse (significantly), untrusted (either, in a test that fails a check), unclear, control,
--   or untested
-- promised_lift: the lift to expect, from `arm_estimates`; NULL for an experiment that can't be trusted
-- trust: the worst verdict of the experiment's trust checks: fail, warn or pass
-- harmed_guardrails: the guardrails, other than this metric, on which the arm is significantly worse
-- premises: what the result rests on that a reader would not expect
with checked as (
    select experiment, min(verdict) as trust
    from {{ ref('trust_checks') }}
    where verdict in ('fail', 'warn')
    group by experiment
),

harms as (
    select experiment, arm, list(metric order by position) as guardrails
    from {{ ref('comparisons') }}
    inner join {{ ref('metrics') }} using (metric)
    where role = 'guardrail' and is_significant and not is_improvement
    group by experiment, arm
),

promises as (
    select
        experiment, metric, arm, promised_lift,
        promised_low as promised_lift_low,
        promised_high as promised_lift_high
    from {{ ref('arm_estimates') }}
    semi join {{ ref('trusted_experiments') }} using (experiment)
)

select
    experiment, metric, arm,
    coalesce(left(headline, 300), arm) as name,
    arms.is_control, units, conversions, mean, variance,
    difference, difference_low, difference_high, lift, lift_low, lift_high, p_value, p_adjusted,
    diluted_lift, diluted_lift_low, diluted_lift_high, promised_lift, promised_lift_low, promised_lift_high,
    case
        when arms.is_control then 'control'
        when p_value is null then 'untested'
        when not is_significant then 'unclear'
        when trust = 'fail' then 'untrusted'
        when is_improvement then 'better'
        else 'worse'
    end as result,
    is_significant, is_improvement,
    coalesce(trust, 'pass') as trust,
    nullif(array_to_string(list_filter(guardrails, lambda other: other != metric), ', '), '') as harmed_guardrails,
    nullif(concat_ws(' ', note, premises, 'It harms a guardrail: ' || harmed_guardrails || '.'), '') as note,
    premises
from {{ ref('arms') }}
inner join {{ ref('arm_labels') }} using (experiment, arm)
left join {{ ref('comparisons') }} using (experiment, metric, arm)
left join promises using (experiment, metric, arm)
left join harms using (experiment, arm)
left join checked using (experiment)
left join {{ ref('premises') }} using (experiment)
