-- Which of the archive's tests can't be analysed, and why?
-- One row per such experiment.
--
-- @kind scratch
select
    experiment,
    case
        when count(*) < 2 then 'fewer than 2 arms'
        when count(*) > 12 then 'more than 12 arms'
        when min(units) < 1000 then 'an arm under 1,000 impressions'
    end as reason
from {{ ref('summary_rows') }}
group by experiment
having reason is not null
