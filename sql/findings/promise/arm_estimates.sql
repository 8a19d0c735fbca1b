-- What is each arm really worth, and what lift can be promised for it?
-- One row an experiment, metric and arm. As in `comparisons`, lifts keep their raw sign, and are against the
-- control or, with no control, the experiment's average.
--
-- is_best: it is the experiment's best treatment as observed; of tied ones, the first
-- observed_lift: the lift in `comparisons`
-- estimate: of the arm's true mean
-- promised_lift: the lift to expect; NULL for a control, and where the baseline is too near zero
-- promised_low: the low end of its 95% interval
-- promised_high: the high end
-- prob_better: the chance that the arm is truly better than its baseline; having no effect is not being better
-- prob_worse: the chance that it is truly worse
-- method: overlift (the history's prior); hybrid (for the best treatment, where there is no prior); else observed
{% import 'priors.jinja' as priors %}
with placed as not materialized ({{ priors.placed(ref('lineups')) }}),

hybrids as (
    select
        lineup, position,
        hybrid_lift(has_control, units, list_transform(means, lambda it: direction * it), errors, cast(position as integer))
            as hybrid
    from (
        select *, steady_errors(units, means, variances) as errors from placed
        anti join {{ ref('priors') }} using (metric)
        where is_best and can_promise
    )
    where list_min(errors) > 0
),

signed as (
    select
        experiment, placed.metric, arm, is_best, direction, observed_lift, prob_better, prob_worse,
        case
            when estimate is not null then 'overlift'
            when hybrid[1] is not null then 'hybrid'
        end as method,
        coalesce(direction * estimate, observed_baseline + direction * hybrid[1] * abs(observed_baseline)) as shrunk,
        if(can_promise, direction * coalesce(lift, hybrid[1]), null) as promised,
        [coalesce(low, hybrid[2]), coalesce(high, hybrid[3])] as ends,
        if(direction > 0, ends[1], -ends[2]) as lowest,
        if(direction > 0, ends[2], -ends[1]) as highest
    from placed
    left join {{ ref('arm_posteriors') }} using (lineup, position)
    left join hybrids using (lineup, position)
)

select
    experiment, metric, arm, is_control,
    coalesce(is_best, false) as is_best,
    if(is_control, null, observed_lift) as observed_lift,
    -- The prior is normal, so it can carry a rate just past its range.
    if(conversions is null or shrunk is null, coalesce(shrunk, estimate), least(greatest(shrunk, 0), 1)) as estimate,
    if(is_control, null, promised) as promised_lift,
    if(promised_lift is null, null, if(conversions is not null and lowest < -1, -1, lowest)) as promised_low,
    if(promised_lift is null, null, highest) as promised_high,
    if(is_control, null, prob_better) as prob_better,
    if(is_control, null, prob_worse) as prob_worse,
    coalesce(method, 'observed') as method
from {{ ref('arms') }}
left join signed using (experiment, metric, arm)
order by experiment, metric, is_control desc, arm
