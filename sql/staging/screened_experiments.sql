-- Which experiments can be analysed, and why not the rest?
-- One row an experiment in the input.
--
-- @kind scratch
-- @audit misspelled_experiments
-- @audit nothing_to_analyse
--
-- origin: the time from which its days are counted
-- last_row_day: the day of its last unit row
-- reason: why it is left out; NULL if it is kept
select
    experiment,
    count(arm) as arms,
    date_of(coalesce(min(started), {{ 'min(first_instant)' if source.times_are_dates else 'null' }})) as started,
    {{ 'floor(least(min(started), min(first_instant)))' if source.times_are_dates else '0' }} as origin,
    floor(max(last_instant)) - origin as last_row_day,
    min(kind) as kind,
    min(split) as split,
    coalesce(min(headline) != max(headline), false) as varied_headline,
    coalesce(min(image) != max(image), false) as varied_image,
    count(headline) + count(image) > 0 as has_content,
    sum(row_count) as row_count,
    case
        when count(arm) < 2 then 'fewer than 2 arms'
    {% if source.is_upworthy %}
        when count(arm) > 12 then 'more than 12 arms'
        when min(units) < 1000 then 'an arm under 1,000 impressions'
        {% endif %}
    end as reason
from {{ ref('recorded_arms') }}
group by experiment
