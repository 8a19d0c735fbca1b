-- What are each arm's totals, where rows count the units with each value, with each outcome, or at each step?
-- One row per arm, metric and set of labels. It replaces the typed table. `apart` are labels that have no role.
{% set tally = part.layout.tally %}
{% set roles = part.layout.columns | reject('in', ['experiment', 'metric']) | list %}
create or replace table typed_{{ part.name }} as
with labelled as (
    select
        typed.*,
        dense_rank() over (
            order by
{% for role in roles if role in ('arm', 'time', 'segment', 'started') %}
                typed.{{ role | identifier }},
{% endfor %}
{% for at in apart %}
                cells.c{{ at }},
{% endfor %}
                typed.experiment, typed.file
        ) as cell
    from typed_{{ part.name }} as typed
    inner join raw_{{ part.name }} as cells on typed.file = cells.file and typed.row = cells.row
),

{% if tally == 'steps' %}
sized as (
    select *, sum(units_0) over (partition by experiment, metric) as step_size
    from labelled
),

started as (
    select *, first(metric) over (partition by experiment order by step_size desc, row) as first_step
    from sized
),

counted as (
    select *, max(units_0) filter (where metric = first_step) over (partition by cell) as entered
    from started
)

select * replace (entered as units_0), units_0 as conversions_0
from counted
where metric != first_step;
{% elif tally == 'outcomes' %}
counted as (
    select
        * replace (sum(units_0) over (partition by cell) as units_0),
        sum(units_0) over (partition by cell, metric) as conversions_0
    from labelled
)

select * from counted
qualify row = min(row) over (partition by cell, metric);
{% else %}
centred as (
    select
        *,
        sum(units_0) over same_cell as size,
        sum(units_0 * mean_0) over same_cell / nullif(size, 0) as centre
    from labelled
    window same_cell as (partition by cell)
)

select
    * replace (size as units_0, centre as mean_0),
    sum(units_0 * (mean_0 - centre) ^ 2) over same_cell / nullif(size - 1, 0) as variance_0
from centred
window same_cell as (partition by cell)
qualify row = min(row) over same_cell;
{% endif %}

-- The first row that counts more units than there are.
select file, row from typed_{{ part.name }}
where {{ 'conversions_0 > coalesce(units_0, 0)' if tally == 'steps' else 'false' }}
order by file, row
limit 1
