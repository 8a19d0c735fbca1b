-- Which cell of a table is the first to break a rule?
-- One row, if any does.
select file, row, fault[1] as column_name, fault[2] as cell, fault[3] as rule
from typed_{{ part.name }}
where fault is not null
order by file, row
limit 1
