-- Which arms does the input name, and what does it say about each?
-- One row an experiment and arm. Unit rows with no arm make a row of their own.
--
-- @kind scratch
--
-- first_instant: its earliest time, in days
-- last_instant: its latest, if it has unit rows
-- row_count: rows of input
{% if source.is_upworthy %}
select
    experiment, arm, is_control, planned_share, started, kind, split, headline, image,
    instant as first_instant, last_day as last_instant, units, row_count
from summary_rows
{% else %}
select
    experiment,
    arm,
    bool_or(is_control) as is_control,
    -- A share that changed is no single plan.
    case when min(planned_share) = max(planned_share) then min(planned_share) end as planned_share,
    min(started) as started,
    min(kind) as kind,
    min(split) as split,
    min(headline) as headline,
    min(image) as image,
{% if source.unit_metrics %}
    min(instant) as first_instant,
    max(instant) as last_instant,
    count(*) as row_count
from unit_rows
{% else %}
    min(coalesce(first_day, instant)) as first_instant,
    max(last_day) as last_instant,
    coalesce(max(arm_rows), sum(row_count)) as row_count
from summary_rows
{% endif %}
group by experiment, arm
{% endif %}
