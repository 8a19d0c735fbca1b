-- Which metrics does the history know? `overlift promise` puts those of its --history in place of these.
-- One row a metric.
--
-- @kind view
select metric, direction, is_binary from {{ ref('metrics') }}
