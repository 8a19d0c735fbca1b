-- What is each arm really worth, and what lift can be promised for it?
-- One row per experiment, metric and arm. As in `comparisons`, lifts keep their raw sign, and are against the
-- control or, with no control, the experiment's average.
--
-- is_best: it is the experiment's best treatment as observed; of tied ones, the first
-- observed_lift: the lift in `comparisons`
-- estimate: of the arm's true mean
-- promised_lift: the lift to expect; NULL for a control, and where the baseline is too near zero
-- promised_low: the low end of its 95% interval
-- promised_high: the high end. Either is NULL where the interval has no bound
-- prob_better: the chance that the arm is truly better than its baseline; having no effect is not being better
-- prob_worse: the chance that it is truly worse
-- method: overlift (the history's prior); default (the prior from public data, where there is no history); else
--   observed
with methods as (
    select metric, if(max(experiments) > 0, 'overlift', 'default') as method from {{ ref('priors') }}
    group by metric
),

raw_signs as (
    select
        lineup, position, method, prob_better, prob_worse,
        direction * estimate as shrunk,
        if(lineup in (from {{ ref('promisable_lineups') }}), direction * lift, null) as promised,
        if(direction > 0, low, -high) as lowest,
        if(direction > 0, high, -low) as highest
    from {{ ref('arm_posteriors') }}
    inner join {{ ref('lineups') }} using (lineup)
    inner join methods using (metric)
),

analysed as (
    select
        estimates.experiment, estimates.metric, estimates.arm, is_best, raw_signs.*,
        direction * lift as observed_lift
    from {{ ref('estimates') }}
    left join {{ ref('effects') }} using (lineup, position)
    left join raw_signs using (lineup, position)
),

signs as (
    select experiment, metric, min(mean) >= 0 as is_never_negative from {{ ref('arms') }}
    group by experiment, metric
)

select
    experiment, metric, arm, is_control,
    coalesce(is_best, false) as is_best,
    observed_lift,
    -- The prior is normal, so it can carry a rate just past its range.
    if(conversions is null or shrunk is null, coalesce(shrunk, estimate), least(greatest(shrunk, 0), 1)) as estimate,
    if(is_control, null, bounded_low(promised, is_never_negative)) as promised_lift,
    if(promised_lift is null, null, bounded_low(lowest, is_never_negative)) as promised_low,
    if(promised_lift is null, null, bounded_high(highest)) as promised_high,
    if(is_control, null, prob_better) as prob_better,
    if(is_control, null, prob_worse) as prob_worse,
    coalesce(method, 'observed') as method
from {{ ref('arms') }}
left join analysed using (experiment, metric, arm)
inner join signs using (experiment, metric)
order by experiment, metric, is_control desc, arm
