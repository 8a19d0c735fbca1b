-- Which experiments can't be analysed, and why?
-- One row per such experiment.
--
-- @kind scratch
select experiment, 'fewer than 2 arms' as reason
from {{ ref('recorded_arms') }}
group by experiment
having count(arm) < 2
