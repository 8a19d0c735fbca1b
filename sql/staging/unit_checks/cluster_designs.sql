-- Were whole clusters of units randomised together?
-- One row an experiment and arm whose units name a cluster.
--
-- @kind scratch
--
-- clusters: those with units in the arm
-- is_clustered: clusters span several arms under a tenth as often as randomising single units would make them
with members as (
    select experiment, cluster, arm, count(*) as units
    from {{ ref('assignments') }}
    where {{ ('cluster' in source.roles) | literal }} and cluster is not null and arm is not null
    group by all
),

by_arm as (
    select
        experiment, arm,
        count(*) as clusters,
        sum(units) / sum(sum(units)) over (partition by experiment) as share
    from members
    group by experiment, arm
),

chances as (
    select experiment, any_value(arms) > 1 as is_mixed, sum(pow(share, size)) as chance_unmixed
    from (select experiment, cluster, sum(units) as size, count(*) as arms from members group by all)
    inner join by_arm using (experiment)
    group by experiment, cluster
),

designs as (
    select
        experiment,
        count(*) filter (where is_mixed) <= sum(1 - chance_unmixed) / 10
        and sum(ln(greatest(chance_unmixed, 1e-9))) < ln(1e-6) as is_clustered
    from chances
    group by experiment
)

select experiment, arm, clusters, is_clustered
from by_arm
inner join designs using (experiment)
order by experiment, arm
