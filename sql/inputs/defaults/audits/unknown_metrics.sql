-- Do the settings name a metric that the input lacks?
-- One row per such name.
--
-- @kind audit
{% set named = settings.only_metrics or settings.metrics | list %}
with known as (
    select metric from {{ ref('summary_rows') }}
    union all
    select metric from {{ ref('summaries') }}
)

select
    format(
        'The input has no metric named ''{}''. It has: {}.',
        metric, (select string_agg(distinct metric, ', ' order by metric) from known)
    ) as message
from unnest(cast({{ named | literal }} as varchar[])) as named (metric)
anti join known using (metric)
order by message
