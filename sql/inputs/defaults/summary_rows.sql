-- Which per-arm rows did the reader find? sql/reading/summary_rows.sql fills this table.
-- One row per row of input and metric. Every spread is a sample variance.
--
-- @kind given
--
-- units: the row's units. Beside it are their mean and variance, and the other moments of macros/moments.jinja
-- is_control: as the input gives it, or NULL; likewise segment, planned_share, kind and the other labels
-- row_count: 1 on one of the rows that an input row becomes, so that each input row is counted once
-- instant: the time in days, since 1970 if it is a date
-- started: the experiment's first day, in days since 1970
{% import 'staging.jinja' as staging %}
select
    '' as file, cast(0 as bigint) as row, 0 as row_count, '' as experiment, '' as metric, '' as arm,
{% for moment in staging.moments %}
    cast(null as {{ 'bigint' if moment.endswith('units') else 'double' }}) as {{ moment }},
{% endfor %}
{% for name, type in dict(staging.labels, **staging.aggregate_columns).items() %}
    cast(null as {{ type }}) as {{ name }},
{% endfor %}
where false
