-- How did each headline do against the others that ran with the same image? The local judges learn from this.
-- One row per headline in a contest: an experiment's arms that share an image. Arms with the same text are merged.
--
-- @internal
--
-- contest: a number for the experiment and image
-- units: the units that saw it
-- mean: its mean of the metric, such as its click rate
-- lift: over the contest's pooled mean, signed so that positive is better
-- noise: the sampling variance of that lift
-- log_lift: what judges learn to predict: ln(1 + lift), with a floor for arms that got nothing
-- weight: its weight in training: the inverse of its noise plus what no judge can explain
with merged as (
    select
        experiment, metric, image, headline, has_one_image, direction, family,
        cast(sum(units) as bigint) as units,
        weighted_mean(mean, units) as mean,
        weighted_mean(variance, units) as variance
    from {{ ref('headline_arms') }}
    group by experiment, metric, image, headline, has_one_image, direction, family
    having sum(units) >= {{ settings.min_headline_units }}
),

contests as (
    select experiment, image, weighted_mean(mean, units) as average, weighted_mean(variance, units) as average_variance
    from merged
    group by experiment, image
    having count(*) > 1
)

select
    experiment, metric, image, headline,
    dense_rank() over (order by experiment, image) as contest,
    has_one_image, family, units, mean, variance,
    direction * (mean - average) / abs(average) as lift,
    lift_noise(family, units, average, average_variance) as noise,
    ln(greatest(1 + lift, 0.1)) as log_lift,
    1 / (noise + 0.05) as weight
from merged
inner join contests using (experiment, image)
where average != 0
order by contest, headline
