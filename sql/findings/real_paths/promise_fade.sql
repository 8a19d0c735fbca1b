-- How much of a promise made halfway through a test was left at its end? All of it, on average, unless effects fade.
-- One row per metric with five trusted experiments or more whose best treatment was significant halfway.
--
-- @kind finding
-- @needs time_paths
--
-- experiments: those behind the row
-- halfway_day: the median day of the first promise
-- last_day: the median last day
-- halfway_lift: the mean lift promised halfway; positive is better
-- final_lift: the mean lift promised for the same arms at the end
-- kept: final_lift over halfway_lift
-- missed: the experiments whose final promise is outside the interval given halfway
select
    metric,
    count(*) as experiments,
    median(halfway_day) as halfway_day,
    median(last_day) as last_day,
    mean_of(halfway_lift) as halfway_lift,
    mean_of(final_lift) as final_lift,
    {{ intervals.ratio('kept', 'promises.final_lift', 'promises.halfway_lift') }},
    count(*) filter (where is_missed) as missed
from {{ ref('halfway_promises') }} as promises
group by metric
having count(*) >= 5 and total(promises.halfway_lift) > 0
order by metric
