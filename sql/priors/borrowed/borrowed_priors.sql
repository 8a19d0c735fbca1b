-- Which of the history's priors apply to a new experiment? In `overlift promise`, this stands in for `priors`.
-- One row per metric, kind and component, under the new experiment's own names for its metrics and kinds.
-- A metric that the history lacks has the default prior.
--
-- @kind scratch
with own_kinds as (
    select distinct kind from {{ ref('lineups') }}
    union
    select null as kind
)

select * from {{ ref('default_priors') }}
semi join (from {{ ref('matched_metrics') }} where lack is not null) using (metric)
union all by name
select matched_metrics.metric, own_kinds.kind, known.* exclude (metric, kind)
from {{ ref('matched_metrics') }}
inner join {{ ref('history_priors') }} as known on history_metric = known.metric
inner join own_kinds on lower(known.kind) is not distinct from lower(own_kinds.kind)
where lack is null
-- Of kinds that differ only in case, the one that is spelt alike comes first.
qualify rank() over (
    partition by matched_metrics.metric, own_kinds.kind order by known.kind != own_kinds.kind, known.kind
) = 1
