-- Which unit rows can't be counted, and why?
-- One row per experiment and reason.
--
-- @kind scratch
{% if source.has_events %}
with uncounted as (
    select
        experiment,
        row_count,
        case
            when unit is null then 'no unit id'
            when arm is null then 'no arm'
            when not is_in_one_arm then 'unit in several arms'
        end as reason
    from {{ ref('unit_totals') }}
)

select
    experiment,
    reason,
    sum(row_count) as row_count,
    sum(case when reason = 'no unit id' then null else 1 end) as units
from uncounted
where reason is not null
group by experiment, reason
{% for reason, column in [('before exposure', 'early_rows'), ('before trigger', 'pretrigger_rows')] %}
union all
select experiment, '{{ reason }}' as reason, sum({{ column }}) as row_count, null as units
from {{ ref('unit_totals') }}
where {{ column }} > 0 and is_in_one_arm and unit is not null
group by experiment
{% endfor %}
{% else %}
select experiment, 'no arm' as reason, row_count, row_count as units
from {{ ref('recorded_arms') }}
where arm is null
{% endif %}
