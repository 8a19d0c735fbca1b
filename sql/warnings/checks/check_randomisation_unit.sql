-- Was something coarser than the rows randomised, such as users where the rows are sessions?
-- One row per experiment that it applies to.
--
-- @kind scratch
--
-- not_applicable: It needs unit rows with a cluster column.
select
    experiment,
    null as metric,
    if(is_clustered and clustered_units is null, 'warn', 'pass') as verdict,
    case
        when not is_clustered then 'Clusters span the arms as they would if single units were randomised.'
        when verdict = 'pass'
            then
                format('Its {:,} units were randomised in {:,} clusters, ', clustered_units, clusters)
                || 'so tests and intervals count clusters.'
        else
            format('Units were randomised in {:,} clusters, but this aggregate counts them singly. ', clusters)
            || 'Its intervals are too narrow: aggregate the rows again.'
    end as detail
from {{ ref('experiment_clusters') }}
