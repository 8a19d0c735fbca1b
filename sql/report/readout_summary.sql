-- How many experiments found a winner, on all their traffic?
-- One row per metric, the lead metric first.
--
-- @kind finding
-- @internal
--
-- experiments: those with an arm that could be tested
-- arms: the arms of all the metric's experiments
-- wins: the experiments with an arm that is significantly better
-- losses: those with none, and an arm that is significantly worse
-- flat: those with neither
-- untrusted_wins: the wins in experiments that fail a trust check
-- best_arm: where there is one experiment, its best treatment; one that is significantly better comes first
-- lift: the lift of best_arm
with outcomes as (
    select
        metric,
        count(*) as arm_count,
        count(p_value) > 0 as is_tested,
        bool_or(result = 'better') as is_win,
        bool_or(result = 'worse') and not is_win as is_loss,
        bool_or(trust = 'fail') as is_untrusted,
        max({
            'wins': result = 'better', 'by': direction * difference,
            'name': name, 'lift': lift, 'low': lift_low, 'high': lift_high
        }) filter (where p_value is not null) as best
    from {{ ref('readout_arms') }}
    inner join {{ ref('metrics') }} using (metric)
    group by metric, experiment
),

counted as (
    select
        metric,
        count(*) filter (where is_tested) as experiments,
        cast(sum(arm_count) as bigint) as arms,
        count(*) filter (where is_win) as wins,
        count(*) filter (where is_loss) as losses,
        count(*) filter (where is_win and is_untrusted) as untrusted_wins,
        if(experiments = 1, any_value(best), null) as best
    from outcomes
    group by metric
)

select
    metric, experiments, arms, wins, losses,
    experiments - wins - losses as flat,
    untrusted_wins,
    best.name as best_arm,
    best.lift,
    best.low as lift_low,
    best.high as lift_high
from counted
inner join {{ ref('metrics') }} using (metric)
order by position
