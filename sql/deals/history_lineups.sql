-- Which lineups belong to a metric with enough experiments to summarise?
-- One row per such lineup, as in `lineups`.
--
-- @kind view
-- @needs history
select * from {{ ref('lineups') }}
-- With a window, the planner expects far too many rows, and turns later joins the wrong way round.
where metric in (
    select metric from {{ ref('lineups') }}
    group by metric
    having count(*) >= {{ settings.min_experiments }}
)
