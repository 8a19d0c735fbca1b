-- Which rule should this team adopt, and what would it gain over p < 0.05?
-- One row a metric. The gain is that of choosing: each fold is scored with the rule that did best on the others.
--
-- @kind finding
-- @needs trusted_history
--
-- rule: the one to adopt: best_rule where is_clear, and otherwise p < 0.05
-- best_rule: the one with the highest gain on all the experiments
-- advantage: the real lift per experiment that the chosen rules gain over p < 0.05
-- is_clear: the interval of that is above zero
-- folds_agreeing: the folds for which the others chose best_rule
{% import 'intervals.jinja' as intervals %}
with by_fold as materialized (
    select metric, rule, fold, sum(advantage) as advantage, sum(ships) as ships
    from {{ ref('rule_outcomes') }}
    group by metric, rule, fold
),

choices as (
    -- Of rules that gain the same, the one that ships less is chosen.
    select metric, scored.fold, rule
    from by_fold
    inner join (select distinct metric, fold from by_fold) as scored using (metric)
    where by_fold.fold != scored.fold
    group by metric, scored.fold, rule
    qualify row_number() over (partition by metric, scored.fold order by sum(advantage) desc, sum(ships), rule) = 1
),

best as (
    select metric, first(rule order by gain desc, ship_rate, rule) as best_rule
    from {{ ref('decision_rules') }}
    group by metric
),

scored as (
    select
        metric, best_rule,
        count(*) as experiments,
        {{ intervals.ratio('advantage', 'outcomes.advantage', '1') }},
        count(distinct fold) filter (where rule = best_rule) as folds_agreeing
    from {{ ref('rule_outcomes') }} as outcomes
    semi join choices using (metric, fold, rule)
    inner join best using (metric)
    group by metric, best_rule
)

select
    *,
    coalesce(advantage_low > 0, false) as is_clear,
    if(is_clear, best_rule, 'p < 0.05') as rule
from scored
order by metric
