-- What do some of a table's rows hold, as text?
-- One row per sampled row: a block of `rows` at each start or, with `by`, one in `step` of that column's values there.
with blocks as (
{% for start in starts or [none] %}
    (
        select * from raw_{{ part.name }}
        where {{ 'row >= %d and row < %d' % (start, start + rows) if start else 'true' }}
        {{ 'and file in (%s)' % files | map('literal') | join(', ') if files }}
        {{ 'and hash(c%d) %% %d = 0' % (by, step) if by is not none }}
        limit {{ most_rows }}
    )
    {{ 'union all' if not loop.last }}
{% endfor %}
)

select
{% for at in part.positions %}
    left(trim(cast(c{{ at }} as varchar)), 200),
{% endfor %}
from blocks
order by file, row
