-- Which lineups belong to a metric with enough experiments to summarise?
-- One row per such lineup, as in `lineups`.
--
-- @kind view
-- @needs history
select * from {{ ref('lineups') }}
qualify count(*) over (partition by metric) >= {{ settings.min_experiments }}
