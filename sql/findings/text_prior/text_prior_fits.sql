-- How far can a judge's preference be believed? Each fold's answer comes from the other folds.
-- One row per judge and fold.
--
-- @needs headline_history
-- @internal
--
-- slope: the lift that a unit of preference predicts. It is kept above zero, so a poor judge is ignored, not reversed.
-- prior_width: the standard deviation of the true lifts around that prediction
with by_experiment as (
    select
        judge, fold,
        mean_of(weight) as weight,
        count(*) - 1 as freedom,
        total(preference * preference) - pow(total(preference), 2) / count(*) as xx,
        total(preference * lift) - total(preference) * total(lift) / count(*) as xy,
        total(lift * lift) - pow(total(lift), 2) / count(*) - freedom * mean_of(noise) as real_yy
    from {{ ref('headline_preferences') }}
    group by judge, fold, experiment
),

held_out as (
    select distinct judge, fold from by_experiment
),

training as (
    select
        judge, held_out.fold,
        weighted_mean(xx, weight) as xx,
        weighted_mean(xy, weight) as xy,
        weighted_mean(real_yy, weight) as real_yy,
        weighted_mean(freedom, weight) as freedom
    from held_out
    inner join by_experiment using (judge)
    where held_out.fold != by_experiment.fold
    group by judge, held_out.fold
)

select
    judge, fold,
    greatest(coalesce(safe_divide(xy, xx), 0), 1e-6) as slope,
    sqrt(greatest((real_yy - slope * (2 * xy - slope * xx)) / freedom, 1e-6)) as prior_width
from training
order by judge, fold
