-- What sort of number is each metric, in the experiments that are analysed?
-- One row per metric.
--
-- @kind scratch
{% set ratios = settings.metrics.items() | selectattr('1.is_ratio') | map('first') | list %}
with marked as (
    -- Over clusters every metric has a denominator, which says nothing of the metric itself.
    select *, experiment not in (from {{ ref('clustered_experiments') }}) as is_over_units from {{ ref('summaries') }}
)

select
    metric,
    count(denominator_mean) filter (where is_over_units) > 0
    or (not bool_and(is_over_units) and list_contains(cast({{ ratios | literal }} as varchar[]), metric)) as is_ratio,
    not is_ratio and coalesce(
        bool_and(units = 0 or coalesce(looks_binary(units, mean, variance), false)) filter (where is_over_units), false
    ) as is_binary,
    count(pre_mean) > 0 as has_pre_period,
    count(untriggered_units) > 0 as is_triggered
from marked
anti join {{ ref('screened_out') }} using (experiment)
group by metric
