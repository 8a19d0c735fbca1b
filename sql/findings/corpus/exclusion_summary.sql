-- What was left out of the analysis, and why?
-- One row per reason.
--
-- @kind finding
-- @internal
--
-- experiments: the experiments that it touches
-- row_count: the input rows left out for it
select reason, count(distinct experiment) as experiments, cast(sum(row_count) as bigint) as row_count
from {{ ref('exclusions') }}
group by reason
order by row_count desc, reason
