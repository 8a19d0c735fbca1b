-- What sort of number is each metric, in the experiments that are analysed?
-- One row per metric.
--
-- @kind scratch
select
    metric,
    count(denominator_mean) > 0 as is_ratio,
    not is_ratio and bool_and(units = 0 or coalesce(looks_binary(units, mean, variance), false)) as is_binary,
    count(pre_mean) > 0 as has_pre_period,
    count(untriggered_units) > 0 as is_triggered
from {{ ref('summaries') }}
anti join {{ ref('screened_out') }} using (experiment)
group by metric
