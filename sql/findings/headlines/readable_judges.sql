-- Can every file of stored answers be read? A report that silently lacked a judge would mislead.
--
-- @kind audit
select unnest(answer_faults({{ folder | literal }})) as message
