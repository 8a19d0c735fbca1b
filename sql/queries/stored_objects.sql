-- What does an earlier results.duckdb hold, and which of it did overlift make?
-- One row per table, view, macro, schema, sequence or type. It is run before a rebuild, on the old file.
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
    where schema_name not in ('main', 'internal')
),

-- A file of format 1 has everything in main, and no column that says so.
listed as (
    select * from results.main.models
    union all by name
    select cast(null as varchar) as schema
)

select objects.kind, objects.schema_name, objects.name, listed.name is not null as is_ours
from objects
left join listed
    on
        objects.name = listed.name
        and objects.schema_name = coalesce(listed.schema, 'main')
        and (
            (objects.kind = 'table' and listed.kind in ('table', 'finding'))
            or (objects.kind like 'macro%' and listed.kind = 'macro')
        )
where objects.database_name = 'results'
