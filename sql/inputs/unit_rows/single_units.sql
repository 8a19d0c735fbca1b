-- What does each unit add to the sums from which an arm's moments come?
-- One row per experiment and counted unit, as in `capped_units`.
--
-- @kind view
--
-- is_clustered: its experiment randomised whole clusters. A mean there is a ratio, to whose base each unit adds 1
-- empty_n: 1 if it has no value
-- triggered_n: 1 if it triggered
-- untriggered_members_n: 1 if it did not, and has a value
{% set has_clusters = 'cluster' in source.roles %}
select
{% for metric in source.unit_metrics.values() %}
{% set n = loop.index0 %}
{% if has_clusters and not metric.is_ratio %}
    cast(case when clustered.experiment is not null and outcome_{{ n }} is not null then 1 end as double) as base_{{ n }},
{% endif %}
{% if metric.trigger %}
    case when is_triggered_{{ n }} then 1 else 0 end as triggered_{{ n }},
    case when untriggered_{{ n }} is null then 0 else 1 end as untriggered_members_{{ n }},
{% endif %}
    case when given_{{ n }} is null then 1 else 0 end as empty_{{ n }},
{% endfor %}
    {{ 'clustered.experiment is not null' if has_clusters else 'false' }} as is_clustered,
    1 as members,
    units.*
from {{ ref('capped_units') }} as units
{% if has_clusters %}
left join {{ ref('clustered_experiments') }} as clustered on units.experiment = clustered.experiment
{% endif %}
