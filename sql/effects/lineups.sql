-- What does each experiment compare, and what must a result exceed? The readout and every deal start here.
-- One row an experiment and metric that can be analysed. Its arms are in lists, the control first.
--
-- @kind scratch
--
-- lineup: a number for the row, quicker to group by than its names
-- is_counted: the arms are plain conversion counts, dealt exactly; otherwise they are means
-- arms: their names
-- keys: of their random draws
-- units: their analysed units
-- means: their estimates
-- variances: of one unit in each; NULLs where is_counted
-- average_variance: the mean of those over all units
-- has_lift: false where the baseline is too near zero for a relative lift
-- has_level: the same for deals. It goes by the average, because keeping the experiments whose control ran high
--   would bias both halves of every deal
-- is_rough: some arm is too small, or too small for its skew, for normal theory to be accurate
-- loadings: for Dunnett's test, the root of the control's share of each comparison's variance
-- arm_tests: the comparisons between arms
-- metric_tests: the experiment's metrics that have this one's role, and vary
-- critical_z: what the readout's test must exceed, after correcting for both
with typed as (
    select
        arm_lists.*, direction,
        is_binary and not is_adjusted as is_counted,
        variance_floor(pooled_variance, fewest_units, most_units, skew) as floor_variance,
        list_transform(own_variances, lambda own: if(is_counted, null, greatest(own, floor_variance))) as variances,
        if(has_control or len(arms) = 2, len(arms) - 1, len(arms)) as arm_tests,
        greatest(count(*) filter (where pooled_variance > 0) over (partition by experiment, role), 1) as metric_tests
    from {{ ref('arm_lists') }} as arm_lists
    inner join {{ ref('metrics') }} using (metric)
),

weighed as (
    select
        *,
        if(is_counted, null, list_dot_product(units, list_transform(variances, lambda it: coalesce(it, 0))) / total_units)
            as average_variance,
        list_transform(
            generate_series(2, len(arms)),
            lambda place: sqrt(
                coalesce(
                    safe_divide(variances[1] * units[place], variances[1] * units[place] + variances[place] * units[1]),
                    units[place] / (units[place] + units[1])
                )
            )
        ) as loadings,
        list_dot_product(units, means) / total_units as average,
        sidak({{ settings.alpha | literal }}, 1 / metric_tests) as metric_alpha
    from typed
)

select
    cast(row_number() over (order by experiment, metric) as integer) as lineup,
    experiment, metric, direction, has_control, is_counted,
    arms, keys, units, means, variances, total_units, average_variance,
    abs(if(has_control, means[1], average))
    > coalesce(3 * sqrt(if(has_control, variances[1] / units[1], average_variance / total_units)), 0) as has_lift,
    abs(average) > coalesce(3 * sqrt(average_variance / if(has_control, units[1], total_units)), 0)
    and (has_lift or is_counted or means[1] / average > 0.25)
    and (is_counted or average_variance > 0) as has_level,
    not is_counted and fewest_units < greatest(30, 25 * skew * skew) as is_rough,
    loadings, arm_tests, metric_tests,
    case
        when has_control and arm_tests > 1 then dunnett_critical(metric_alpha, loadings)
        else bonferroni_z
    end as critical_z
from weighed
inner join (
    select *, normal_quantile(1 - metric_alpha / (2 * arm_tests)) as bonferroni_z
    from (select distinct metric_alpha, arm_tests from weighed)
) using (metric_alpha, arm_tests)
order by lineup
