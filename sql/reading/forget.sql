-- Which tables and views has reading made? They are dropped before it starts again.
-- One row per relation, as a statement that drops it.
select format('drop {} if exists "{}"', if(table_type = 'VIEW', 'view', 'table'), table_name) as statement
from information_schema.tables
where table_catalog = 'memory' and starts_with(table_name, {{ prefix | literal }})
order by table_name
