-- How many times larger is the variance of a mean when clusters are counted, not units?
-- One row per experiment and metric that was randomised by cluster.
--
-- @kind scratch
with totals as (
    select
        experiment, metric, arm,
        sum(value) as total,
        sum(coalesce(denominator, 1)) as base,
        sum(value * value) as squares,
        sum(value * coalesce(denominator, 1)) as products,
        sum(pow(coalesce(denominator, 1), 2)) as base_squares
    from {{ ref('unit_values') }}
    semi join (from {{ ref('cluster_designs') }} where is_clustered) using (experiment)
    where {{ ('cluster' in source.roles) | literal }}
    group by experiment, metric, arm, cluster
),

residuals as (
    select
        *,
        safe_divide(sum(total) over by_arm, sum(base) over by_arm) as level,
        count(*) over by_arm as clusters
    from totals
    window by_arm as (partition by experiment, metric, arm)
)

select
    experiment, metric,
    round(
        safe_divide(
            sum(pow(total - level * base, 2) * clusters / nullif(clusters - 1, 0)),
            sum(squares - 2 * level * products + level * level * base_squares)
        ),
        6
    ) as design_effect
from residuals
group by experiment, metric
order by experiment, metric
