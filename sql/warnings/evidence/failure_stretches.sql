-- In which stretches of time do sample-ratio failures cluster? They are found from the counts alone.
-- One row per stretch.
--
-- @kind finding
--
-- first_day: the start date of its first experiment
-- last_day: the start date of its last
-- experiments: those that started in it
-- failed: those of them whose sample ratio failed
-- failure_rate: failed over experiments
-- failure_rate_elsewhere: the same for the experiments in no stretch
-- declared_share: the share of its experiments that are in a window declared bad
with days as (
    select started, count(*) as tests, sum(failures) as failures, count(*) filter (where in_bad_window) as declared
    from {{ ref('dated_ratios') }}
    group by started
),

cut as (
    select
        unnest(list(started order by started)) as started,
        unnest(find_phases(list([failures, tests - failures] order by started), assignment_level())) as phase
    from days
),

rated as (
    select *, sum(failures) over by_phase / sum(tests) over by_phase as rate
    from days
    inner join cut using (started)
    window by_phase as (partition by phase)
),

marked as (
    -- The usual rate is that of the phases that do no worse than the whole history.
    select
        *,
        rate > greatest(
            0.05,
            3 * (
                select sum(failures) / sum(tests) from rated
                where rate <= (select sum(failures) / sum(tests) from days) + 1e-12
            )
        ) as is_bad
    from rated
),

runs as (
    -- Bad phases that touch are one stretch: they have the same number of good days before them.
    select *, count(*) filter (where not is_bad) over (order by started) as stretch from marked
)

select
    min(started) as first_day,
    max(started) as last_day,
    cast(sum(tests) as bigint) as experiments,
    cast(sum(failures) as bigint) as failed,
    failed / experiments as failure_rate,
    (select sum(failures) / sum(tests) from marked where not is_bad) as failure_rate_elsewhere,
    sum(declared) / experiments as declared_share
from runs
where is_bad
group by stretch
order by first_day
