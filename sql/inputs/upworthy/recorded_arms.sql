-- Which arms does the input name, and what does it say about each?
-- One row per experiment and arm. Each row of the archive is an arm.
--
-- @kind scratch
select
    experiment, arm, is_control, planned_share, started, kind, team, planned_units, split, headline, image,
    instant as first_instant, last_day as last_instant, row_count
from {{ ref('summary_rows') }}
