-- Which single arms can be dealt into pseudo-arms that are known to be alike?
-- One row an arm of a lineup in a history.
--
-- @kind view
--
-- variance: of one unit; NULL for conversions
select
    lineup, metric, direction,
    unnest(generate_series(1, len(arms))) as position,
    unnest(keys) as key,
    unnest(units) as units,
    unnest(means) as mean,
    unnest(variances) as variance
from {{ ref('history_lineups') }}
