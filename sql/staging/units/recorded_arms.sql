-- Which arms does the input name, and what does it say about each?
-- One row an experiment and arm. Unit rows with no arm make a row of their own.
--
-- @kind scratch
--
-- first_instant: its earliest time, in days
-- row_count: rows of input
{% if source.is_upworthy %}
select
    experiment, arm, is_control, planned_share, started, kind, split, headline, image,
    instant as first_instant, units, row_count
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
    min(instant) as first_instant,
    {{ 'count(*)' if source.unit_metrics else 'sum(row_count)' }} as row_count
from {{ 'unit_rows' if source.unit_metrics else 'summary_rows' }}
group by experiment, arm
{% endif %}
