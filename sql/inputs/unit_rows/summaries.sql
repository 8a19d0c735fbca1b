-- What does the input say about each arm?
-- One row per experiment, chosen metric, arm, time and segment.
--
-- @kind scratch
select
    experiment, metric, arm, instant, segment, assigned_units, empty_units, 0 as repeats,
    {{ staging.steady_moments() }}
from {{ ref('unit_summaries') }}
where arm is not null
