-- Scores `promises` against `truth`. A shipped winner is a test's best treatment, where significant.
with scored as (
    select *, true_lift between promised_low and promised_high as is_covered
    from promises
    inner join truth using (experiment, metric, arm)
    where is_scored and experiment not in (select experiment from experiments where is_declared_aa)
),

deciles as (
    select
        count(*) as arms,
        abs(sum(prob_better - cast(true_lift > 0 as integer))) as miss,
        count_if(is_shipped) as winners,
        abs(sum(prob_better - cast(true_lift > 0 as integer)) filter (where is_shipped)) as winners_miss
    from scored
    group by floor(10 * prob_better)
)

select
    count(*) as shipped,
    avg(true_lift) as true_lift,
    avg(promised_lift - true_lift) as bias,
    stddev(promised_lift - true_lift) / sqrt(count(*)) as bias_error,
    sqrt(sum(pow(promised_lift - true_lift, 2)) / sum(pow(lift - true_lift, 2))) as rmse_ratio,
    avg(cast(is_covered as integer)) as coverage,
    sum(promised_high - promised_low) / sum(lift_high - lift_low) as width_ratio,
    (select sum(winners_miss) / sum(winners) from deciles) as calibration_error,
    (select sum(miss) / sum(arms) from deciles) as all_arms_calibration_error
from scored
where is_shipped
