-- Were whole clusters of units randomised together?
-- One row per experiment and arm whose units name a cluster.
--
-- @kind scratch
with members as (
    select experiment, cluster, arm, {{ 'count(distinct unit)' if source.has_events else 'count(*)' }} as units
    from {{ ref('unit_rows') }}
    where cluster is not null and arm is not null {{ 'and unit is not null' if source.has_events }}
    group by experiment, cluster, arm
),

by_arm as (
    select
        experiment, arm,
        count(*) as clusters,
        cast(sum(units) as bigint) as arm_units,
        cast(sum(units) as double) / sum(sum(units)) over (partition by experiment) as share
    from members
    group by experiment, arm
),

sizes as (
    select experiment, cluster, sum(units) as size, count(*) as arms
    from members
    group by experiment, cluster
),

chances as (
    -- This is share ^ size, with a floor: PostgreSQL takes an underflow for an error.
    select experiment, max(arms) > 1 as is_mixed, sum(exp(greatest(size * ln(share), -100))) as chance_unmixed
    from sizes
    inner join by_arm using (experiment)
    group by experiment, cluster
),

designs as (
    select
        experiment,
        sum(case when is_mixed then 1 else 0 end) <= sum(1 - chance_unmixed) / 10
        and sum(ln(greatest(chance_unmixed, 1e-9))) < ln(1e-6) as is_clustered
    from chances
    group by experiment
)

select experiment, arm, clusters, is_clustered, case when is_clustered then arm_units end as clustered_units
from by_arm
inner join designs using (experiment)
order by experiment, arm
