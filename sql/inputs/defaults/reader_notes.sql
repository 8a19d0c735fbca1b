-- What did the reader leave out or decide? `exclusions` lists it.
-- One row per experiment, reason and detail. A sheet or file that was not read has no experiment.
--
-- @kind given
select '' as experiment, '' as reason, 0 as row_count, '' as detail
where false
