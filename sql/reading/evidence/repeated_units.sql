-- Do several files hold the same units, with one row for each? It looks at one unit in `step`.
-- One row: all rows, the distinct units of each file added up, and the distinct units and times of all files.
with given as (
{% for each in parts %}
    select file, experiment, unit, {{ '"time"' if 'time' in each.layout.columns else 'null' }} as instant
    from typed_{{ each.name }}
    where unit is not null and hash(unit) % {{ step }} = 0
    {{ 'union all' if not loop.last }}
{% endfor %}
)

select count(*), count(distinct hash(file, experiment, unit)), count(distinct hash(experiment, unit, instant))
from given
