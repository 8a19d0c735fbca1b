-- What must a result exceed to be significant, after correcting for the experiment's arms and metrics?
-- One row per lineup.
--
-- @kind scratch
--
-- arm_tests: the comparisons between arms
-- metric_tests: the experiment's metrics that have this one's role, and vary
-- loadings: for Dunnett's test, the root of the control's share of each comparison's variance. NULL unless several
--   treatments share a control
-- critical_z: what a test against sampling alone must exceed. It allows for the noise that A/A tests show
with counted as (
    select
        lineup, dispersion,
        if(has_control or arms = 2, arms - 1, arms) as arm_tests,
        greatest(count(*) filter (where average_variance > 0) over (partition by experiment, role), 1) as metric_tests,
        sidak({{ settings.alpha | literal }}, 1 / metric_tests) as metric_alpha
    from {{ ref('lineups') }}
    inner join {{ ref('metrics') }} using (metric)
    inner join {{ ref('noise_factors') }} using (metric)
),

bonferroni as (
    select metric_alpha, arm_tests, normal_quantile(1 - metric_alpha / (2 * arm_tests)) as bonferroni_z
    from counted
    group by metric_alpha, arm_tests
),

control_shares as (
    select
        lineup, position,
        given_variance(lineups.family, control_variance) * units as control_noise,
        coalesce(safe_divide(control_noise, control_noise + variance * control_units), units / (units + control_units))
            as share
    from {{ ref('estimates') }}
    inner join {{ ref('lineups') }} using (lineup)
    where has_control and arms > 2 and not is_control
),

dunnett as (
    select lineup, list(sqrt(share) order by position) as loadings from control_shares
    group by lineup
)

select
    lineup, arm_tests, metric_tests, loadings,
    sqrt(dispersion)
    * case when loadings is null then bonferroni_z else dunnett_critical(metric_alpha, loadings) end as critical_z
from counted
inner join bonferroni using (metric_alpha, arm_tests)
left join dunnett using (lineup)
