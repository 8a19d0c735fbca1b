-- Are most of a column's values in the first `rows` rows numbers?
-- One row per column that has a value there.
{% import 'cells/values.jinja' as values %}
with head as (
    select * from raw_{{ part.name }} limit {{ rows | literal }}
),

cells as (
    select
        unnest({{ positions }}) as position,
        unnest([{% for at in positions %}cast(c{{ at }} as varchar), {% endfor %}]) as cell
    from head
)

select
    position,
    2 * count(coalesce(
        try_cast(cell as double), spelled_number(cell, '.', ','), spelled_number(cell, ',', '.'), spelled_seconds(cell)
    )) >= count(*)
from cells
where not {{ values.is_empty('cell') }} and not {{ values.is_placeholder('cell') }}
    -- This is German for yes, but also the code of a language.
    and lower(cell) != 'ja'
group by position
