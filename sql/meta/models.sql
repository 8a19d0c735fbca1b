-- How was each table made, and why is a table empty?
-- One row per model or stored macro.
--
-- name: the table's or macro's name
-- kind: table and finding are stored; scratch and view exist only during the build; given is what a
--   reader supplies; audit, need; macro
-- schema: where it is stored: main, or internal for a table that may change in any release
-- path: its file
-- description: the question that it answers, and its grain
-- sql: its query, as run
-- skipped_reason: why the input could not support it; a skipped table is there, and empty
-- row_count: the rows that it has
select
    unnest(
        from_json(
            getvariable('built_models'),
            '[{"name": "varchar", "kind": "varchar", "schema": "varchar", "path": "varchar",
            "description": "varchar", "sql": "varchar", "skipped_reason": "varchar", "row_count": "bigint"}]'
        ),
        recursive := true
    )
order by all
