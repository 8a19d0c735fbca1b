-- What was randomised, and what does each add to each metric? A cluster that was randomised whole stands for its
-- units: the estimate is still the mean per unit, as a ratio of totals, and all later inference is over clusters.
-- One row per experiment and counted unit or such cluster.
--
-- @kind view
--
-- members: the units that it stands for
{% if 'cluster' in source.roles %}
{% set columns = 'experiment, arm, cohort, segment, members, ' ~ staging.added_columns().split() | join(', ') %}
select cast(unit as varchar) as unit, cluster, {{ columns }}
from {{ ref('single_units') }}
where not is_clustered or cluster is null
union all
select cluster as unit, cluster, {{ columns }}
from {{ ref('cluster_totals') }}
{% else %}
select * from {{ ref('single_units') }}
{% endif %}
