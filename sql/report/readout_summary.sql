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
-- harmful: the trusted experiments with an arm that harms a guardrail, other than this metric
-- only_experiment: where there is one experiment, its name
-- best_arm: where there is one experiment, its best treatment; one that is significantly better comes first
-- lift: the lift of best_arm
-- promised_lift: the lift to expect of it
-- is_worse: best_arm is significantly worse
-- worst_arm: where there is one experiment, the worst of its arms that are significantly worse
-- harmful_arm: where there is one experiment, an arm that harms a guardrail: best_arm, if it does
-- harmed_guardrails: those that harmful_arm harms
-- next_arm: where there is one experiment and no control, the second best arm
-- lead: how far the best arm is ahead of the next, as a median over the experiments with no control
-- is_untrusted: there is one experiment, and it fails a trust check
-- caveat: where there is one experiment, what its result rests on; where nothing was tested, why not
with runners_up as (
    select leads.experiment, metric, leads.arm, lead, coalesce(left(headline, 300), next_arm) as next_name
    from {{ ref('leads') }}
    inner join {{ ref('arm_labels') }} on leads.experiment = arm_labels.experiment and next_arm = arm_labels.arm
),

outcomes as (
    select
        metric,
        count(*) as arm_count,
        count(p_value) > 0 as is_tested,
        count(*) filter (where is_significant and is_improvement) > 0 as is_win,
        count(*) filter (where is_significant) > 0 and not is_win as is_loss,
        bool_or(trust = 'fail') as has_failed,
        any_value(lead) as its_lead,
        min(note) as first_note,
        -- Structs compare field by field, so the first two choose the arm.
        max({
            'is_win': is_significant and is_improvement, 'gain': direction * difference,
            'is_worse': is_significant and not is_improvement,
            'only_experiment': experiment, 'best_arm': name, 'next_arm': next_name, 'premises': premises,
            'lift': lift, 'lift_low': lift_low, 'lift_high': lift_high, 'promised_lift': promised_lift,
            'promised_lift_low': promised_lift_low, 'promised_lift_high': promised_lift_high
        }) filter (where p_value is not null) as best,
        arg_min(name, (direction * difference, name)) filter (where is_significant and not is_improvement) as worst_arm,
        max({
            'is_win': is_significant and is_improvement, 'gain': direction * difference,
            'harmful_arm': name, 'harmed_guardrails': harmed_guardrails
        }) filter (where harmed_guardrails is not null) as harm
    from {{ ref('readout_arms') }}
    inner join {{ ref('metrics') }} using (metric)
    left join runners_up using (experiment, metric, arm)
    group by metric, experiment
),

counted as (
    select
        metric,
        count(*) filter (where is_tested) as experiments,
        cast(sum(arm_count) as bigint) as arms,
        count(*) filter (where is_win) as wins,
        count(*) filter (where is_loss) as losses,
        count(*) filter (where is_win and has_failed) as untrusted_wins,
        count(harm) filter (where not has_failed) as harmful,
        median(its_lead) as lead,
        experiments = 1 and bool_or(is_tested and has_failed) as is_untrusted,
        if(experiments = 0, min(first_note), null) as why_untested,
        if(experiments = 1, any_value(best), null) as best,
        if(experiments = 1, any_value(worst_arm), null) as worst_arm,
        if(experiments = 1, any_value(harm), null) as harm
    from outcomes
    group by metric
)

select
    metric, experiments, arms, wins, losses,
    experiments - wins - losses as flat,
    untrusted_wins, harmful,
    best.only_experiment, best.best_arm, best.lift, best.lift_low, best.lift_high, best.next_arm, lead, is_untrusted,
    best.promised_lift, best.promised_lift_low, best.promised_lift_high,
    best.is_worse, worst_arm, harm.harmful_arm, harm.harmed_guardrails,
    coalesce(best.premises, why_untested) as caveat,
    direction
from counted
inner join {{ ref('metrics') }} using (metric)
order by position
