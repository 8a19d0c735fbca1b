-- What do extra arms cost? One real arm is dealt into several, and the best is tested against the rest.
-- One row per metric and arm count. For a metric that is a mean, the deals only restate normal theory.
--
-- @kind finding
-- @needs history
--
-- arms: the number of identical arms
-- tests: the tests dealt
-- significant_rate: the share whose best arm passes the naive test, at the critical value of a single one
-- corrected_critical_z: the critical value that allows for picking the best (Bonferroni's)
-- corrected_rate: the share whose best arm passes that. For conversions it is tested by likelihood_z, because
--   the pooled z's tail is too heavy for a small arm against a large rest
-- apparent_lift: the median lift of the best arm over the average
with criticals as materialized (
    select arms, normal_quantile(1 - {{ settings.alpha | literal }} / arms) as corrected_critical_z
    from unnest({{ range(2, 13) | list }}) as counts (arms)
),

judged as materialized (
    select lineup, arms, lift, z > {{ effects.naive_z() }} as is_naive_win, tail_z > corrected_critical_z as is_win
    from {{ ref('identical_winners') }}
    inner join criticals using (arms)
),

by_experiment as (
    select lineup, arms, count(*) as deals, count_if(is_naive_win) as naive_wins, count_if(is_win) as corrected_wins
    from judged
    group by lineup, arms
),

rates as (
    select
        metric, by_experiment.arms,
        cast(sum(deals) as bigint) as tests,
        {{ intervals.share('significant_rate', 'naive_wins', 'deals') }},
        any_value(corrected_critical_z) as corrected_critical_z,
        {{ intervals.share('corrected_rate', 'corrected_wins', 'deals') }}
    from by_experiment
    inner join criticals using (arms)
    inner join {{ ref('lineups') }} using (lineup)
    group by metric, by_experiment.arms
    having count(*) >= fewest_experiments()
),

lifts as (
    select metric, judged.arms, median(lift) as apparent_lift
    from judged
    inner join {{ ref('lineups') }} using (lineup)
    where has_lift
    group by metric, judged.arms
)

select * from rates
left join lifts using (metric, arms)
order by metric, arms
