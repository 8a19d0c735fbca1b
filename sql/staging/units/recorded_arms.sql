-- Which arms does the input name, and what does it say about each?
-- One row an experiment and arm. Unit rows with no arm make a row of their own.
--
-- @kind scratch
--
-- first_instant: its earliest time, in days
-- row_count: rows of input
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
    min(instant) as first_instant,
{% if source.unit_metrics %}
    count(*) as row_count
from unit_rows
{% else %}
    min(units) as fewest_units,
    sum(row_count) as row_count
from summary_rows
{% endif %}
group by experiment, arm
