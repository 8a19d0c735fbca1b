-- How many of each arm's units triggered, and how did the rest do, as the aggregate records?
-- One row per experiment, triggered metric and arm.
--
-- @kind scratch
select distinct experiment, metric, arm, trigger_mean, trigger_spread, rest_mean, rest_spread
from {{ ref('summary_rows') }}
where trigger_mean is not null
