-- How far can a judge's preference be believed? Each fold's answer comes from the other folds.
-- One row a judge and fold.
--
-- @needs headline_history
--
-- slope: the lift that a unit of preference predicts. It is kept above zero, so a poor judge is ignored, not reversed.
-- prior_width: the standard deviation of the true lifts around that prediction
with by_experiment as (
    select
        judge, fold,
        avg(weight) as weight,
        count(*) - 1 as freedom,
        regr_sxx(lift, preference) as xx,
        regr_sxy(lift, preference) as xy,
        regr_syy(lift, preference) - freedom * avg(noise) as real_yy
    from {{ ref('headline_preferences') }}
    group by judge, fold, experiment
),

held_out as (
    select distinct judge, fold from by_experiment
),

training as (
    select
        judge, held_out.fold,
        weighted_avg(xx, weight) as xx,
        weighted_avg(xy, weight) as xy,
        weighted_avg(real_yy, weight) as real_yy,
        weighted_avg(freedom, weight) as freedom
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
