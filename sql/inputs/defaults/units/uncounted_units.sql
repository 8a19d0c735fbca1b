-- Which unit rows can't be counted, and why?
-- One row per experiment and reason.
--
-- @kind scratch
--
-- units: how many units those rows belong to
select '' as experiment, '' as reason, cast(0 as bigint) as row_count, cast(0 as bigint) as units
where false
