-- Did an arm win on a goal while it harmed a guardrail?
-- One row an experiment.
--
-- @kind scratch
{% import 'checks.jinja' as checks %}
with results as not materialized (
    select * from {{ ref('comparisons') }} inner join {{ ref('metrics') }} using (metric)
),

wins as (
    select experiment, arm, arg_min(metric, position) as goal
    from results
    where role = 'goal' and is_significant and is_improvement
    group by experiment, arm
),

harms as (
    -- A test with no win still counts among those examined: otherwise, a win by luck would make its harm look real.
    select
        experiment, metric, arm, goal,
        goal is not null and not is_improvement as is_harm,
        if(is_harm, p_value, 1) as p_value,
        effect_words(baseline + difference, baseline, lift is not null) as effect
    from results
    left join wins using (experiment, arm)
    where role = 'guardrail' and results.p_value is not null
),

judged as (
    select
        experiment, metric, p_value,
        if(is_discovery, 'warn', 'pass') as verdict,
        if(
            is_harm,
            format('Arm {} wins on {} and moves the guardrail {} by {}', arm, goal, metric, effect) || if(
                is_discovery,
                '. The win is probably bought at its cost: weigh the two before shipping.',
                ', which chance can explain among this many tests.'
            ),
            'No winning arm harms a guardrail.'
        ) as detail
    from ({{ checks.discoveries('harms', 'is_harm desc, metric, arm') }})
)

{{ checks.verdicts('guardrail', 'judged', 'It needs a metric whose role is guardrail.') }}
