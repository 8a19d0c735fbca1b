-- Which rule should this team adopt, and what would it gain over the usual one?
-- One row per metric. The gain is that of choosing: each fold is scored with the rule that did best on the others.
--
-- @kind finding
-- @needs trusted_history
--
-- rule: the one to adopt: best_rule where is_clear, and otherwise usual_rule
-- usual_rule: p < alpha
-- best_rule: the one with the highest gain on all the experiments. Of those within 2% of it, the one that ships least
-- advantage: the real lift per experiment that the chosen rules gain over usual_rule
-- is_clear: the chosen rules clearly gain, and clearly more than usual_rule
-- folds_agreeing: the folds for which the others chose best_rule
with by_fold as materialized (
    select metric, rule, fold, total(gain) as gain, total(ships) as ships
    from {{ ref('rule_outcomes') }}
    group by metric, rule, fold
),

-- The NULL fold leaves none out.
folds as (
    select distinct metric, unnest([fold, null]) as left_out from by_fold
),

trained as (
    select metric, left_out, rule, total(gain) as gain, total(ships) as ships
    from by_fold
    inner join folds using (metric)
    where fold is distinct from left_out
    group by metric, left_out, rule
),

near_best as (
    select *, max(gain) over (partition by metric, left_out) as most from trained
    qualify gain >= most - 0.02 * abs(most)
),

choices as (
    select metric, left_out as fold, first(rule order by ships, rule) as rule
    from near_best
    group by metric, left_out
),

scored as (
    select
        metric, best_rule,
        count(*) as experiments,
        {{ intervals.ratio('advantage', 'outcomes.advantage', '1') }},
        count(distinct fold) filter (where rule = best_rule) as folds_agreeing,
        coalesce(advantage_low > 0 and clustered_limit(outcomes.gain, 1, -1) > 0, false) as is_clear
    from {{ ref('rule_outcomes') }} as outcomes
    semi join choices using (metric, fold, rule)
    inner join (select metric, rule as best_rule from choices where fold is null) using (metric)
    group by metric, best_rule
)

select
    *,
    'p < {{ settings.alpha }}' as usual_rule,
    if(is_clear, best_rule, usual_rule) as rule
from scored
order by metric
