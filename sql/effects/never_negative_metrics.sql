-- Which metrics are taken to be never negative? Those with no negative mean in any arm.
-- One row per such metric.
--
-- @kind view
select metric from {{ ref('arms') }}
group by metric
having min(mean) >= 0
