-- Did an arm win on a goal while it harmed a guardrail?
-- One row per experiment. Both are as the readout calls them: whoever ships that arm needs to know, however many
-- other tests were run.
--
-- @kind scratch
--
-- not_applicable: It needs a metric whose role is guardrail.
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
    select
        experiment, metric, arm, goal,
        goal is not null and not is_improvement as is_harm,
        is_harm and is_significant as is_breach,
        if(is_harm, p_adjusted, 1) as p_value,
        effect_words(baseline + difference, baseline, lift is not null) as effect
    from results
    left join wins using (experiment, arm)
    where role = 'guardrail' and results.p_value is not null
)

select
    experiment, metric, p_value,
    if(is_breach, 'warn', 'pass') as verdict,
    if(
        is_harm,
        format('Arm {} is ahead on {} and moves the guardrail {} by {}', arm, goal, metric, effect)
        || advice(is_breach, 'The gain is probably bought at its cost: weigh the two before shipping.'),
        'No winning arm harms a guardrail.'
    ) as detail
from harms
qualify row_number() over (partition by experiment order by is_breach desc, p_value, is_harm desc, metric, arm) = 1
