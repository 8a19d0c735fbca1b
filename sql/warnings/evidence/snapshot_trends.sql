-- How did an arm's cumulative effect move between the middle of its experiment and the end?
-- One row per experiment, metric and arm, for cumulative snapshots. They share units whose outcomes keep growing,
-- so p_value is only a yardstick for how far the effect moved, and is not published. A move under a quarter of
-- the effect does not count.
--
-- @kind view
--
-- is_fading: the earlier effect is the better one
with snapshots as (
    select
        experiment, metric, arm, time, day,
        level_of(pooled_mean(units, mean), pooled_mean(units, denominator_mean)) as level,
        pooled_covariance(units, mean, mean, variance) / sum(units)
        / nullif(pow(coalesce(pooled_mean(units, denominator_mean), 1), 2), 0) as noise
    from {{ ref('observations') }}
    where {{ (settings.time_kind == 'cumulative') | literal }} and units > 0 and day is not null
    group by experiment, metric, arm, time, day
    having sum(units) >= 30 and noise > 0
),

looks as (
    select
        experiment, metric, own.arm, time, day,
        abs(base.level) > 3 * sqrt(base.noise) as is_clear,
        own.level as arm_mean, base.level as baseline, own.noise as arm_noise, base.noise as baseline_noise,
        (min(day) over by_arm + max(day) over by_arm) / 2 as middle_day,
        max(day) over by_arm as last_day
    from {{ contrasts.pairs('snapshots', 'experiment, metric, time, day') }}
    window by_arm as (partition by experiment, metric, own.arm)
),

kept as (
    select * from looks
    qualify day in (last_day, max(day) filter (where day <= middle_day) over (partition by experiment, metric, arm))
),

moves as (
    select
        *,
        bool_and(is_clear) over (partition by experiment, metric, arm) as has_lift,
        (arm_mean - baseline) / if(has_lift, abs(baseline), 1) as effect,
        if(
            has_lift,
            (arm_noise + pow(arm_mean / baseline, 2) * baseline_noise) / pow(baseline, 2),
            arm_noise + baseline_noise
        ) as noise,
        format('{} at {}', effect_words(arm_mean, baseline, has_lift), time_words(time)) as words
    from kept
)

select
    experiment, metric, arm,
    case
        when abs(early.effect - late.effect) < greatest(abs(early.effect), abs(late.effect)) / 4 then 1
        -- The later look contains the earlier, so the noise of their gap is the difference of their own.
        else chi_square_tail(
            pow(early.effect - late.effect, 2) / greatest(abs(early.noise - late.noise), late.noise / 2), 1
        )
    end as p_value,
    direction * (early.effect - late.effect) > 0 as is_fading,
    format('{} and {}, cumulatively', early.words, late.words) as trend
from moves as early
inner join moves as late using (experiment, metric, arm)
inner join {{ ref('metrics') }} using (metric)
where early.day < late.day
