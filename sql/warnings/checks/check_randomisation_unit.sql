-- Was something coarser than the rows randomised, such as users where the rows are sessions?
-- One row per experiment.
--
-- @kind scratch
--
-- not_applicable: It needs unit rows with a cluster column.
with designs as (
    select experiment, bool_or(is_clustered) as is_clustered, sum(clusters) as clusters
    from {{ ref('cluster_designs') }}
    group by experiment
),

worst as (
    select experiment, arg_max(metric, (design_effect, metric)) as metric, max(design_effect) as design_effect
    from {{ ref('design_effects') }}
    where design_effect is not null
    group by experiment
)

select
    experiment, metric,
    if(is_clustered, 'warn', 'pass') as verdict,
    if(
        is_clustered,
        format('Units were randomised in {:,} clusters, but are analysed singly. ', clusters)
        || concat(format('The true standard errors of {} are {:.2f} times those shown. ', metric, sqrt(design_effect)))
        || 'Name the cluster column as the unit.',
        'Clusters span the arms as they would if single units were randomised.'
    ) as detail
from designs
left join worst using (experiment)
