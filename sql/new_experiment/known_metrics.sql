-- Which metrics does the history know? `overlift promise` puts those of its --history in place of this.
-- No rows.
--
-- @kind view
select '' as metric, 1 as direction, false as is_binary
where false
