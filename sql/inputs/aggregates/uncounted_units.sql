-- Which unit rows were left out of the aggregate, and why?
-- One row per experiment and reason.
--
-- @kind scratch
{% for reason, columns in staging.left_out.items() %}
select distinct
    experiment, '{{ reason }}' as reason,
    {{ columns.row_count }} as row_count, {{ columns.get('units', 'null') }} as units
from {{ ref('summary_rows') }}
where {{ columns.row_count }} > 0
{{ 'union all' if not loop.last }}
{% endfor %}
