-- What are a JSON file's values, as text? A number with decimals ends in a space, as `Table.marks_numbers` says.
-- One row per record.
select
{% for at in positions %}
{% set cell = 'cast(c%d as varchar)' % at %}
    case
        when suffix({{ cell }}, ' "') then regexp_replace(json_extract_string(c{{ at }}, '$'), '^([-+\d. ]+?) +$', '\1')
        when prefix({{ cell }}, '"') then json_extract_string(c{{ at }}, '$')
        when contains({{ cell }}, '.') then {{ cell }} || ' '
        else {{ cell }}
    end as text_{{ at }},
{% endfor %}
from records as cells (c{{ positions | join(', c') }})
