-- What does the input say about each arm?
-- One row per experiment, chosen metric, arm, time and segment.
--
-- @kind scratch
--
-- instant: the time in days, since 1970 if it is a date
-- assigned_units: the units that entered, whether or not they triggered the metric or have a value; NULL if unknown
-- empty_units: those with no value
-- repeats: rows of input that only said the same again
with recorded as (
    select
        experiment, metric, arm, instant, segment, assigned_units, empty_units, {{ staging.moments | join(', ') }},
        cast(sum(row_count) - max(row_count) as bigint) as repeats
    from {{ ref('summary_rows') }}
    where
        arm is not null and (units = 0 or mean is not null)
{% if settings.only_metrics %}
        and metric in {{ settings.only_metrics | literal }}
{% endif %}
    group by all
)

select
    experiment, metric, arm, instant, segment, assigned_units, empty_units, repeats,
    {{ staging.steady_moments() if source.adapter == 'aggregates' else staging.moments | join(', ') }}
from recorded
