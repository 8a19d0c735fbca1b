-- What did the adapter leave out or decide? `exclusions` lists it.
-- One row per experiment, reason and detail.
--
-- @kind view
--
-- row_count: rows of input left out; 0 for a note on rows that were kept
select '' as experiment, '' as reason, 0 as row_count, '' as detail
where false
