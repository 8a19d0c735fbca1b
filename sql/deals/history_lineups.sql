-- Which lineups belong to a metric with enough experiments to summarise?
-- One row per such lineup, as in `lineups`.
--
-- @kind view
-- @needs history
with long_enough as (
    select metric from {{ ref('lineups') }}
    group by metric
    having count(*) >= {{ settings.min_experiments }}
)

select * from {{ ref('lineups') }}
semi join long_enough using (metric)
