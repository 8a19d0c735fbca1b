-- Scores what a build says of each whole history against `truth`.
with totals as (
    select avg(true_lift) between any_value(honest_lift_low) and any_value(honest_lift_high) as is_covered
    from shipped_winners
    inner join truth using (experiment, metric, arm)
    inner join impact using (metric)
    group by metric
),

advantages as (
    select
        coalesce(sum(true_lift * (cast(rule_picks.rule = best_rule as integer) - cast(rule_picks.rule = usual_rule as integer))), 0)
        / any_value(experiments) between any_value(advantage_low) and any_value(advantage_high) as is_covered
    from recommended_rule
    left join rule_picks using (metric)
    left join truth using (experiment, metric, arm)
    group by metric
)

select
    (select avg(cast(is_covered as integer)) from totals) as total_coverage,
    (select avg(cast(is_covered as integer)) from advantages) as rule_coverage,
    avg(cast(cause is not null as integer)) as flagged
from selection_signs
