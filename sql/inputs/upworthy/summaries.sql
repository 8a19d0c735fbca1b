-- What does the archive say about each arm? Its rows have no key, so none repeats another.
-- One row per experiment and arm.
--
-- @kind scratch
select
    experiment, metric, arm, instant, segment, assigned_units, empty_units, 0 as repeats,
    {{ staging.moments | join(', ') }}
from {{ ref('summary_rows') }}
