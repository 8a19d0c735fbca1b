{% import 'cells/values.jinja' as values %}
{% set wide %}{% for code in range(65281, 65375) %}{{ '%c' % code }}{% endfor %}{% endset %}
{% set narrow %}{% for code in range(33, 127) %}{{ '%c' % code }}{% endfor %}{% endset %}
-- Text with plain characters for full-width ones, and plain spaces for all others.
create macro narrowed(cell) as case
    when strlen(cell) = length(cell) then cell
    when regexp_matches(cell, '[^\P{Zs} ]|[！-～]')
        then translate(regexp_replace(cell, '\p{Zs}', ' ', 'g'), {{ wide | literal }}, {{ narrow | literal }})
    else cell
end;

-- A cell's text without spaces round it, in one Unicode form; NULL if it is empty.
create macro trimmed(cell) as nullif(nfc_normalize(trim(cell)), '');

-- A name as it is compared, however it was typed.
create macro tidy_text(cell) as trimmed(narrowed(cell));

-- Digits, signs and marks: no currency, no spaces or apostrophes between thousands, and a minus for brackets.
create macro bare_number(cell) as regexp_replace(
    regexp_replace(narrowed(cell), '\s*(%|{{ values.currency }})\s*|^\s+|\s+$|[\pZ''’](\d{3})', '\2', 'g'),
    '^(?:−|\(([\d.,]+)\)$)', '-\1'
);

-- Whether digits are a number with this decimal mark, and this mark between thousands.
create macro has_mark(digits, mark, thousands) as regexp_full_match(
    digits,
    '[-+]?(\d*|[1-9]\d{0,2}((\' || thousands || '\d{2,3})*\' || thousands || '\d{3}))(\'
    || mark || '\d*)?([eE][-+]?\d+)?'
);

-- The number that a cell spells, as in $1,200.50, 4% or yes; NULL if it spells none.
create macro spelled_number(cell, mark, thousands) as case
    when lower(trim(cell)) in {{ values.true_words }} then 1
    when lower(trim(cell)) in {{ values.false_words }} then 0
    when has_mark(bare_number(cell), mark, thousands)
        then try_cast(replace(replace(bare_number(cell), thousands, ''), mark, '.') as double)
            / if(regexp_matches(cell, '[%％]'), 100, 1)
end;

-- The seconds in a length of time such as 0:05:43; NULL if the cell is none.
create macro spelled_seconds(cell) as case
    when regexp_full_match(trim(cell), '\d{1,6}:[0-5]\d:[0-5]\d(\.\d+)?') then epoch(cast(trim(cell) as interval))
end;

-- Monday is day 1.
create macro weekday_number(cell) as case
    when regexp_full_match(trim(cell), '(?i)(mon|tue|wed|thu|fri|sat|sun)(s?day|nesday|rsday|urday)?')
        then list_position(['mon', 'tue', 'wed', 'thu', 'fri', 'sat', 'sun'], lower(trim(cell))[:3])
end;

-- The days since 1970 that a number stands for, if it is a date.
create macro numbered_date(number) as try({{ values.numbered_date('number') }});
