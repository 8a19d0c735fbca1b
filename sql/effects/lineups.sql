-- What do the arms of each experiment have in common, on each metric?
-- One row per lineup: an experiment and metric in `estimates`.
--
-- @kind scratch
--
-- total_units: the units of all its arms
-- average: the mean over all those units
-- average_variance: the mean of the arms' variances, over all units
-- baseline: the control's estimate, or else the average
-- best_position: that of the best treatment; of tied ones, the first
-- is_varying: some units have different outcomes
-- has_lift: false where the baseline is too near zero for a relative lift
-- has_level: false where a dealt part's baseline may be too near zero for a lift. It goes by the average, because
--   keeping only the experiments whose control ran high would bias both halves of every deal. A mean is also left
--   out if its baseline is both too near zero and under a quarter of the average
-- is_rough: some arm is too small, or too small for its skew, for normal theory to be accurate
-- kind: the kind of test that the input gives or, failing that, what varied
-- start_day: when it started, in days since 1970
-- has_plan: the input gives its planned size. That of a cluster test is not in clusters, and is not used
-- planned_units: total_units, had the experiment run to exactly its planned size
-- fold: from 0 to 4. A prior that is scored on this experiment is fitted on the other folds
-- half: 0 or 1. The same for fits that need only two folds
with grouped as (
    select
        lineup, experiment, metric, family, direction,
        count(*) as arms,
        {{ effects.of_lineup() }},
        arg_max(estimates.position, (direction * estimate, -estimates.position)) filter (where not is_control)
            as best_position,
        min(units) as fewest_units,
        max(skew) as skew
    from {{ ref('estimates') }}
    inner join {{ ref('metrics') }} using (metric)
    group by lineup, experiment, metric, family, direction
)

select
    grouped.*, has_control, started, is_declared_aa, team,
    control_else(control_estimate, average) as baseline,
    unit_variance(family, average, average_variance) > 0 as is_varying,
    -- A mean is too near zero within three standard errors of it, and a rate only at zero.
    if(family = 'count', 0, 3 / sqrt(control_else(control_units, total_units))) as near_sds,
    abs(baseline) > near_sds * sqrt(control_else(control_variance, average_variance)) as has_lift,
    abs(average) > near_sds * sqrt(average_variance)
    and (family = 'count' or (is_varying and (has_lift or baseline / average > 0.25))) as has_level,
    family = 'mean' and fewest_units < greatest(30, 25 * skew * skew) as is_rough,
    nullif(coalesce(kind, varied), '') as kind,
    started - date '1970-01-01' as start_day,
    experiments.planned_units is not null and clustered.experiment is null as has_plan,
    total_units
    * if(has_plan, experiments.planned_units / max(total_units) over (partition by experiment), 1)
        as planned_units,
    fold_of(experiment, {{ priors.folds }}) as fold,
    fold_of(experiment, 2) as half
from grouped
inner join {{ ref('experiments') }} using (experiment)
left join {{ ref('clustered_experiments') }} as clustered using (experiment)
order by lineup
