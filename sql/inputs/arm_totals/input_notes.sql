-- Which rows have no value, or hold a metric that was not chosen?
-- One row per experiment, reason and detail.
--
-- @kind view
select experiment, 'no value' as reason, 0 as row_count, format('{} is empty in {:,} rows.', metric, count(*)) as detail
from {{ ref('summary_rows') }}
where mean is null and units is distinct from 0
group by experiment, metric
{% if settings.only_metrics and 'metric' in source.roles %}
union all
select experiment, 'metric not chosen', sum(row_count), string_agg(distinct metric, ', ' order by metric)
from {{ ref('summary_rows') }}
where metric not in {{ settings.only_metrics | literal }}
group by experiment
{% endif %}
