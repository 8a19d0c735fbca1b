-- How often did sample ratios fail inside the windows declared bad, and outside them?
-- One row for each of the two that holds experiments.
--
-- @kind finding
--
-- first_day: the earliest start date
-- last_day: the latest
-- experiments: those with a date and a testable ratio
-- failed: those of them whose sample ratio failed
-- failure_rate: failed over experiments
select
    in_bad_window,
    min(started) as first_day,
    max(started) as last_day,
    count(*) as experiments,
    cast(sum(failures) as bigint) as failed,
    failed / experiments as failure_rate
from {{ ref('dated_ratios') }}
group by in_bad_window
order by in_bad_window
