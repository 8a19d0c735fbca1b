-- Which arms are there, in which file and on which days? Warehouses run this too.
-- One row per relation, experiment, arm and day, and per file if `by_file`. Rows with no arm count as one more.
{% for relation, roles in relations.items() %}
{% set time = 'instant' if relation == 'summary_rows' else '"time"' %}
{# Grouping by a constant would double the time. #}
{% set keys = ['experiment'] * (not is_one) + ['arm'] + ['file'] * by_file %}
{% set keys = keys + ['floor(%s)' % time] * (by_day and 'time' in roles) %}
select
    {{ 'any_value(experiment)' if is_one else 'experiment' }} as experiment,
    arm,
    {{ 'file' if by_file else 'cast(null as varchar)' }} as file,
    {{ keys[-1] if by_day and 'time' in roles else 'cast(null as double)' }} as day,
    {{ 'sum(row_count)' if 'units' in roles else 'count(*)' }} as row_count,
    {{ 'coalesce(sum(units) / count(distinct metric), 0)' if 'units' in roles else 'count(*)' }} as units,
    {{ 'coalesce(max(units), 0)' if 'units' in roles else 0 }} as most_units,
    {{ 'count(unit)' if 'unit' in roles else 0 }} as with_id,
    {{ 'max(cast(is_control as integer))' if 'is_control' in roles else 'cast(null as integer)' }} as mark,
    {{ 'count(planned_share)' if 'planned_share' in roles else 0 }} as planned,
    {{ 0 if relation == 'summary_rows' else 'count(fault)' }} as faults,
    0{% for value in value_columns.get(relation, []) %} + count(*) - count({{ value }}){% endfor %} as gaps
from {{ relation }}
group by {{ keys | join(', ') }}
{{ 'union all' if not loop.last }}
{% endfor %}
