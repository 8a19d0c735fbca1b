-- Did the experiment start in a stretch of time when many sample ratios failed?
-- One row per experiment. Its own ratio may pass only because it is small.
--
-- @kind scratch
--
-- not_applicable: It needs a history of experiments with dates.
select
    experiment,
    if(first_day is null, 'pass', 'warn') as verdict,
    coalesce(
        format('It started between {} and {}, ', first_day, last_day)
        || format('when {:,} of {:,} sample ratios failed. ', failed, experiments)
        || 'The platform was probably at fault: if so, add those dates to bad_windows.',
        'Sample ratios did not fail in a cluster when it started.'
    ) as detail
from {{ ref('experiments') }}
left join {{ ref('failure_stretches') }} on started between first_day and last_day
where started is not null
    and (select count(started) from {{ ref('experiments') }}) >= {{ settings.min_experiments }}
