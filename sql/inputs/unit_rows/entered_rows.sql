-- When did each row's unit enter, and did the row come before that? A unit enters at its first row with an arm.
-- One row per row of input, as in `unit_rows`.
--
-- @kind view
--
-- entered: NULL where nothing needs it, because finding it sorts all the rows
-- is_early: the treatment can't have caused what the row records. A row with only a date counts from the day of entry
{% set is_needed = 'time' in source.roles and (source.has_armless_rows or 'segment' in source.roles) %}
with events as (
    select
        *,
{% if is_needed %}
        min(case when arm is not null then instant end) over (partition by experiment, unit) as entered
{% else %}
        cast(null as double) as entered
{% endif %}
    from {{ ref('unit_rows') }}
)

select *, {{ 'coalesce(instant < entered and instant != floor(entered), false)' if is_needed else 'false' }} as is_early
from events
