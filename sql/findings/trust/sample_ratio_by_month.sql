-- How often did sample ratios fail, month by month?
-- One row per month in which experiments started.
--
-- @kind finding
-- @needs history
-- @internal
--
-- month: its first day
-- experiments: those that started in it
-- failed: those of them whose sample ratio failed
-- failure_rate: failed over experiments
select
    cast(date_trunc('month', started) as date) as month,
    count(*) as experiments,
    cast(sum(failures) as bigint) as failed,
    failed / experiments as failure_rate,
    wilson_limit(failure_rate, experiments, -1.959964) as failure_rate_low,
    wilson_limit(failure_rate, experiments, 1.959964) as failure_rate_high
from {{ ref('dated_ratios') }}
group by month
order by month
