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
union all
select experiment, 'before exposure' as reason, sum(early_rows) as row_count, null as units
from {{ ref('unit_totals') }}
where early_rows > 0 and is_in_one_arm and unit is not null
group by experiment
{% else %}
select experiment, 'no arm' as reason, row_count, row_count as units
from {{ ref('recorded_arms') }}
where arm is null
{% endif %}
