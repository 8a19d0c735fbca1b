-- What does an earlier results.duckdb hold, and which of it did overlift make?
-- One row a table, view, macro, schema, sequence or type. Run before a rebuild, on the old file.
--
-- @kind view
with objects as (
    select 'table' as kind, database_name, schema_name, table_name as name from duckdb_tables()
    union all
    select 'view', database_name, schema_name, view_name from duckdb_views()
    union
    select
        if(function_type = 'macro', 'macro', 'macro table'), database_name, schema_name, function_name
    from duckdb_functions()
    union all
    select 'sequence', database_name, schema_name, sequence_name from duckdb_sequences()
    union all
    select 'type', database_name, schema_name, type_name from duckdb_types()
    where not internal
    union all
    select 'schema', database_name, schema_name, '' from duckdb_schemas()
    where schema_name != 'main'
)

select
    objects.kind,
    if(objects.schema_name = 'main', objects.name, objects.schema_name || '.' || objects.name) as name,
    objects.schema_name = 'main' and models.name is not null as is_ours
from objects
left join results.main.models
    on
        objects.name = models.name
        and (
            (objects.kind = 'table' and models.kind in ('table', 'finding'))
            or (objects.kind like 'macro%' and models.kind = 'macro')
        )
where objects.database_name = 'results'
