-- When did each row's unit enter, and did the row come before that? A unit enters at its first row with an arm.
-- One row a row of input, as in `unit_rows`.
--
-- @kind view
--
-- entered: NULL where nothing needs it, because finding it sorts all the rows
-- is_early: the treatment can't have caused what the row records. A row with only a date counts from the day of entry
{% if 'time' in source.roles and (source.has_armless_rows or 'segment' in source.roles) %}
select *, coalesce(instant < entered and instant != floor(entered), false) as is_early
from (
    select *, min(case when arm is not null then instant end) over (partition by experiment, unit) as entered
    from unit_rows
) as events
{% else %}
select *, cast(null as double) as entered, false as is_early from unit_rows
{% endif %}
