-- Does a column of names hold a full-width character, an odd space or a plus sign? Those that do not read faster.
-- One row, with an answer for each column.
select
{% for column in columns %}
{% set cell = 'cast(c%d as varchar)' % column.position %}
    bool_or(case
        when strlen({{ cell }}) != length({{ cell }}) then regexp_matches({{ cell }}, '[^\P{Zs} ]|[！-～+]')
        else contains({{ cell }}, '+')
    end) as is_odd_{{ loop.index }},
{% endfor %}
from raw_{{ part.name }}
