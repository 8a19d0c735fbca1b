-- Drops rows of `summary_rows`, and gives the experiment and the row_count of each.
{% if segments %}
-- A segment goes only where its arm and metric have another row that stays.
delete from summary_rows
where rowid in (
    select rowid from summary_rows
    window cell as (partition by experiment, metric, arm, instant)
    qualify
{% set pairs %}{% for pair in segments %}{{ pair | literal }}{{ ', ' if not loop.last }}{% endfor %}{% endset %}
{% set is_named = "[experiment, coalesce(segment, '')] in (%s)" % pairs %}
        {{ is_named }} and bool_or(not {{ is_named }}) over cell
)
{% else %}
-- A time that has no numbers at all.
delete from summary_rows
where (file, row) in (
    select (file, row) from summary_rows
    group by file, row
    having count(units) + count(mean) = 0 and count(instant) > 0
)
{% endif %}
returning experiment, row_count
