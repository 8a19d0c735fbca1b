-- Which rule should this team adopt, and what would it gain over the usual one, at the traffic that its tests have?
-- One row per metric.
--
-- @kind finding
-- @needs trusted_history
--
-- rule: the one to adopt: best_rule where is_clear, and otherwise usual_rule
-- usual_rule: p < alpha
-- best_rule: the one with the highest gain. Of those within 2% of it, the one that ships least, or else the usual one
-- advantage: the real lift per experiment that best_rule gains over usual_rule
-- is_clear: best_rule clearly gains, and clearly more than usual_rule, and no sound split shows it to gain less
-- folds_agreeing: how many of five folds of the experiments can be left out, one at a time, with the same best_rule
{% set usual = "'p < %s'" % settings.alpha %}
with by_fold as materialized (
    select metric, rule, fold, total(gain) as gain, count(position) as ships
    from {{ ref('rule_outcomes') }}
    where not knows_more
    group by metric, rule, fold
),

-- The NULL fold leaves none out.
folds as (
    select distinct metric, unnest([fold, null]) as left_out from by_fold
),

trained as (
    select metric, left_out, rule, total(gain) as gain, sum(ships) as ships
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
    select metric, left_out, first(rule order by ships, rule != {{ usual }}, rule) as rule
    from near_best
    group by metric, left_out
),

best as (
    select metric, rule, count(left_out) as folds_agreeing from choices
    group by metric, rule
    having bool_or(left_out is null)
)

select
    metric, best.rule as best_rule, decision_rules.experiments, advantage, advantage_low, advantage_high,
    folds_agreeing,
    (advantage_low > 0 and gain_low > 0 and (split_advantage_high >= 0 or fault is not null)) is true as is_clear,
    {{ usual }} as usual_rule,
    if(is_clear, best_rule, usual_rule) as rule
from best
inner join {{ ref('decision_rules') }} using (metric, rule)
left join {{ ref('split_faults') }} using (metric)
order by metric
