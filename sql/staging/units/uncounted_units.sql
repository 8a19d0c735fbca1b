-- Which unit rows can't be counted, and why?
-- One row an experiment and reason.
--
-- @kind scratch
--
-- units: how many units those rows belong to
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
{% elif source.is_aggregate %}
with uncounted as (
    select experiment, 'unit in several arms' as reason, mixed_rows as row_count, mixed_units as units from summary_rows
    union
    select experiment, 'no arm' as reason, armless_rows as row_count, armless_units as units from summary_rows
    union
    select experiment, 'no unit id' as reason, nameless_rows as row_count, null as units from summary_rows
    union
    select experiment, 'before exposure' as reason, early_rows as row_count, null as units from summary_rows
)

select * from uncounted
where row_count > 0
{% else %}
select experiment, 'no arm' as reason, row_count, row_count as units
from {{ ref('recorded_arms') }}
where arm is null
{% endif %}
