-- Scores a build against `truth`. A shipped winner is a test's best treatment, where significant.
with scored as (
    select
        experiment, metric, true_lift, promised_lift, prob_better, is_best,
        is_best and is_significant and is_improvement as is_shipped,
        true_lift between promised_low and promised_high as is_covered,
        true_lift between lift_low and lift_high as is_plainly_covered,
        promised_high - promised_low as width,
        lift_high - lift_low as plain_width
    from arm_estimates
    inner join comparisons using (experiment, metric, arm)
    inner join truth using (experiment, metric, arm)
),

deciles as (
    select count(*) as arms, abs(sum(prob_better - cast(true_lift > 0 as integer))) as miss
    from scored
    where prob_better is not null
    group by floor(10 * prob_better)
),

programmes as (
    select avg(true_lift) between any_value(honest_lift_low) and any_value(honest_lift_high) as is_covered
    from shipped_winners
    inner join truth using (experiment, metric, arm)
    inner join impact using (metric)
    group by metric
)

select
    count(*) as shipped,
    avg(cast(is_covered as integer)) as coverage,
    avg(cast(is_plainly_covered as integer)) as plain_coverage,
    sum(width) / sum(plain_width) as width_ratio,
    avg(promised_lift - true_lift) as bias,
    (select sum(miss) / sum(arms) from deciles) as calibration_error,
    (select avg(cast(is_covered as integer)) from programmes) as impact_coverage,
    (select avg(cast(is_covered as integer)) filter (where is_best) from scored) as all_winners_coverage
from scored
where is_shipped
