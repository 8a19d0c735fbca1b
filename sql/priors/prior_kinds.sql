-- Which kinds of test have a prior of their own?
-- One row per metric and kind, and one with no kind for all of the metric's experiments together.
--
-- @kind scratch
--
-- experiments: the trusted experiments of that kind
select metric, kind, kind_number, count(*) as experiments
from {{ ref('taught_lineups') }}
where kind_number >= 0
group by all
union all
select metric, null as kind, -1 as kind_number, count(*) as experiments
from {{ ref('taught_lineups') }}
group by metric
