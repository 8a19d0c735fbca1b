-- Which of the history's metrics is each new one? In `overlift promise`, this stands in for `metrics`.
-- One row per metric of the new experiment, with the columns of `metrics`.
--
-- @kind scratch
--
-- history_metric: the one that --history-metric names; else the one of the same name; else, for an unnamed metric,
--   the history's only one
-- direction: lower is better if either side says so
-- experiments: those behind the prior; NULL where it can't be used
-- lack: why it can't
with history as (
    select count(*) as metric_count, string_agg(metric, ', ' order by metric) as names from {{ ref('history_metrics') }}
),

fitted as (
    select metric, max(experiments) as experiments from {{ ref('history_priors') }}
    where experiments > 0
    group by metric
),

wanted as (
    select
        *,
        coalesce(
            {{ history_metric | default(none) | literal }},
            if(metric_count = 1 and metric in ('conversion', 'value'), names, metric)
        ) as name
    from {{ ref('metrics') }}
    cross join history
)

select
    own.* exclude (direction, metric_count, names, name),
    known.metric as history_metric,
    least(own.direction, known.direction) as direction,
    case
        when metric_count = 0 then 'there is no history'
        when known.metric is null
            then format('the history has no metric {}: choose one of {} with --history-metric', name, names)
        when own.is_binary != known.is_binary
            then format('{} is {}a rate in the history', known.metric, if(known.is_binary, '', 'not '))
        when own.direction < known.direction then format('higher is better for {} in the history', known.metric)
        when fitted.experiments is null then 'the history has too few trusted tests of it'
    end as lack,
    if(lack is null, fitted.experiments, null) as experiments
from wanted as own
left join {{ ref('history_metrics') }} as known on lower(known.metric) = lower(name)
left join fitted on known.metric = fitted.metric
qualify row_number() over (partition by own.metric order by known.metric != name, known.metric) = 1
