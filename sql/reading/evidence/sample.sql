-- What do some of a table's rows hold, as text?
-- One row per sampled row: those of one in `step` values of the column `by`, or a block of `rows` at each start.
{% for start in (starts if by is none else []) or [none] %}
(
    select
{% for at in part.positions %}
        left(trim(cast(c{{ at }} as varchar)), 200),
{% endfor %}
    from raw_{{ part.name }}
{% if start %}
    where row >= {{ start }} and row < {{ start + rows }} {{ 'limit %d' % rows }}
{% elif by is not none %}
    where hash(c{{ by }}) % {{ step }} = 0
    order by file, row
    limit {{ 40 * rows }}
{% endif %}
)
{{ 'union all' if not loop.last }}
{% endfor %}
