-- Which lineups belong to a metric with enough experiments to summarise?
-- One row an experiment and metric, as in `lineups`.
--
-- @kind view
-- @needs history
from {{ ref('lineups') }}
where metric in (
    select metric from {{ ref('lineups') }}
    group by metric
    having count(*) >= {{ settings.min_experiments }}
)
