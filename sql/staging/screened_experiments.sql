-- Which experiments can be analysed, and why not the rest?
-- One row per experiment in the input. Whatever reads this waits for every audit in the adapter's audits folder.
--
-- @kind scratch
{% for audit in models_in('inputs/*/audits') %}
-- @audit {{ audit.name }}
{% endfor %}
-- @audit misspelled_experiments
-- @audit nothing_to_analyse
--
-- origin: the time from which its days are counted
-- last_row_day: the day of its last unit row
-- reason: why it is left out; NULL if it is kept
select
    experiment,
    count(arm) as arms,
    date_of(coalesce(min(started), if(times_are_dates, min(first_instant), null))) as started,
    if(times_are_dates, floor(least(min(started), min(first_instant))), 0) as origin,
    floor(max(last_instant)) - origin as last_row_day,
    min(kind) as kind,
    min(team) as team,
    nullif(max(planned_units), 0) as planned_units,
    min(split) as split,
    coalesce(min(headline) != max(headline), false) as varied_headline,
    coalesce(min(image) != max(image), false) as varied_image,
    count(headline) + count(image) > 0 as has_content,
    sum(row_count) as row_count,
    reason
from {{ ref('recorded_arms') }}
left join {{ ref('screened_out') }} using (experiment)
cross join {{ ref('input_traits') }}
group by experiment, reason, times_are_dates
