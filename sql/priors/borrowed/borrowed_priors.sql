-- Which of the history's priors apply to a new experiment? In `overlift promise`, this stands in for `priors`.
-- One row per metric, kind and component, under the new experiment's own names for its metrics and kinds.
--
-- @kind scratch
with own_kinds as (
    select distinct kind from {{ ref('lineups') }}
    union
    select null as kind
),

matched_kinds as (
    select history_priors.metric, own_kinds.kind as own_kind, history_priors.kind
    from {{ ref('history_priors') }}
    inner join own_kinds on lower(history_priors.kind) is not distinct from lower(own_kinds.kind)
    qualify row_number() over (
        partition by metric, own_kind order by history_priors.kind != own_kind, history_priors.kind
    ) = 1
)

select matched_metrics.metric, own_kind as kind, history_priors.* exclude (metric, kind)
from {{ ref('matched_metrics') }}
inner join matched_kinds on history_metric = matched_kinds.metric
inner join {{ ref('history_priors') }}
    on history_metric = history_priors.metric and matched_kinds.kind is not distinct from history_priors.kind
where lack is null
