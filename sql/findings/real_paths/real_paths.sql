-- On the experiments' real paths, how often would each stopping rule have declared a difference, and how early?
-- One row per metric and rule. Shares need a history, and medians five experiments with a declaration; counts do not.
--
-- @kind finding
--
-- experiments: those with two looks or more
-- comparisons: their arms other than controls
-- mean_looks: the looks that a comparison has
-- declarations: the comparisons in which the rule found a difference, either way
-- confirmations: those that are significant in the same direction at the last look
-- declares: declarations over comparisons
-- confirmed: confirmations over declarations
-- declares_and_confirms: confirmations over comparisons
-- traffic_used: the mean share of a comparison's units that the rule needed
-- stopped_at: the median of that share among declarations
-- days_early: the median days from a declaration to the last look
-- declared_lift: the median size of the lift at the stop
-- final_lift: the median lift of the same comparisons at the last look, in the declared direction
with by_experiment as (
    select
        metric, rule,
        count(*) as compared,
        sum(looks) as all_looks,
        count_if(declares) as declared,
        count(*) filter (where is_confirmed) as held,
        total(traffic_used) as traffic
    from {{ ref('real_path_decisions') }}
    group by metric, rule, experiment
),

counts as (
    select
        metric, rule,
        count(*) as experiments,
        cast(sum(compared) as bigint) as comparisons,
        sum(all_looks) / sum(compared) as mean_looks,
        cast(sum(declared) as bigint) as declarations,
        cast(sum(held) as bigint) as confirmations
    from by_experiment
    group by metric, rule
),

shares as (
    select
        metric, rule,
        {{ intervals.share('declares', 'declared', 'compared') }},
        {{ intervals.share('confirmed', 'held', 'declared') }},
        sum(held) / sum(compared) as declares_and_confirms,
        {{ intervals.share('traffic_used', 'traffic', 'compared', is_count=false) }}
    from by_experiment
    group by metric, rule
    having count(*) >= {{ settings.min_experiments }}
),

medians as (
    select
        metric, rule,
        median(traffic_used) as stopped_at,
        median(days_early) as days_early,
        median(abs(declared_lift)) as declared_lift,
        median(if(is_improvement, 1, -1) * final_lift) as final_lift
    from {{ ref('real_path_decisions') }}
    where declares
    group by metric, rule
    having count(distinct experiment) >= 5
)

select *
from counts
left join shares using (metric, rule)
left join medians using (metric, rule)
order by metric asc, declarations desc, rule asc
