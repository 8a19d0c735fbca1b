-- What do a column's cells show of its decimal mark, and of its order of day and month?
-- One row per column, by its index.
{% import 'cells/values.jinja' as values %}
{% macro telling(column) %}
{% set cell = 'cast(c%d as varchar)' % column.position %}
case
{% if column.is_number %}
{% if part.table.marks_numbers %}
    when suffix({{ cell }}, ' ') and try_cast({{ cell }} as double) is not null then null
{% endif %}
    when contains({{ cell }}, ',') or contains({{ cell }}, '.')
{% else %}
    when {{ cell }} != '' and {{ cell }} not like '____-__-__%'
{% endif %}
    then {{ cell }}
end
{% endmacro %}
with telling_cells as (
{# A scan for each column is quickest, but hundreds of scans take long to plan. #}
{% for batch in range(columns | length) | batch((columns | length + 11) // 12) %}
    select
        row,
        unnest({{ batch }}) as index,
        unnest([{% for at in batch %}{{ telling(columns[at]) }}, {% endfor %}]) as cell
    from raw_{{ part.name }}
    {{ 'union all' if not loop.last }}
{% endfor %}
),

cells as (
    select index, cell, min(row) as row, count(*) as copies
    from telling_cells
    where cell is not null
    group by index, cell
),

spellings as (
    select
        row,
        index,
        cell,
        copies,
        case
            when not (contains(cell, ',') or contains(cell, '.')) then null
            -- 1,234 and 1.234 fit both marks. In a count, they can only be thousands.
            when regexp_matches(cell, '^\D*[1-9]\d{0,2}[.,]\d{3}\D*$') then case
                when not {{ columns | map(attribute='is_count') | list | literal }}[index + 1]
                    then if(contains(cell, ','), '?,', '?.')
                when contains(cell, ',') then '.'
                when cell like '%.000' then '?.'
                else ','
            end
            when try_cast(cell as double) is not null or has_mark(bare_number(cell), '.', ',') then '.'
            when has_mark(bare_number(cell), ',', '.') then ','
        end as mark,
        not {{ columns | map(attribute='is_number') | list | literal }}[index + 1] as is_time,
        case
            when is_time then regexp_extract(cell, '^\s*(\d\d?)([-/.])(\d\d?)[-/.]\d\d', ['one', 'gap', 'two'])
        end as parts,
        case
            when is_time then coalesce(try_cast(replace(cell, ',', '.') as double), weekday_number(cell))
        end as day_number,
        try_cast(parts['one'] as integer) as one,
        try_cast(parts['two'] as integer) as two
    from cells
)

select index, {
    'points': sum(copies) filter (where mark = '.'),
    'commas': sum(copies) filter (where mark = ','),
    'with_point': min((row, cell)) filter (where mark = '?.'),
    'with_comma': min((row, cell)) filter (where mark = '?,'),
    'has_weekdays': bool_or(is_time and weekday_number(cell) is not null),
    'is_numeric': 2 * sum(if({{ values.counts_days('day_number') }}, copies, 0)) >= sum(copies),
    -- Nobody writes the month first between dots.
    'day_first': bool_or(one > 12 or parts['gap'] = '.'),
    'month_first': bool_or(two > 12),
    'either_first': min((row, cell)) filter (where one != two)
} as evidence
from spellings
group by index
order by index
