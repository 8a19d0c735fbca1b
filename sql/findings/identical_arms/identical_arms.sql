-- What do extra arms cost? One real arm is dealt into several, and the best is tested against the rest.
-- One row a metric and arm count. For a metric that is a mean, the deals only restate normal theory.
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
{% import 'deals.jinja' as deals %}
{% import 'intervals.jinja' as intervals %}
with criticals as materialized (
    select arms, normal_quantile(1 - {{ settings.alpha | literal }} / arms) as corrected_critical_z
    from (select unnest(generate_series(2, 12)) as arms)
),

by_experiment as (
    select
        lineup, arms,
        any_value(metric) as metric,
        any_value(corrected_critical_z) as corrected_critical_z,
        count(*) as deals,
        count_if(z > {{ deals.naive_z() }}) as naive_wins,
        count_if(tail_z > corrected_critical_z) as corrected_wins,
        list(lift) filter (where lineup in (select lineup from {{ ref('history_lineups') }} where has_lift)) as lifts
    from {{ ref('identical_winners') }}
    inner join criticals using (arms)
    group by lineup, arms
)

select
    metric,
    cast(arms as integer) as arms,
    cast(sum(deals) as bigint) as tests,
    {{ intervals.share('significant_rate', 'naive_wins', 'deals') }},
    corrected_critical_z,
    {{ intervals.share('corrected_rate', 'corrected_wins', 'deals') }},
    list_median(flatten(list(lifts))) as apparent_lift
from by_experiment
group by metric, arms, corrected_critical_z
having count(*) >= fewest_experiments()
order by metric, arms
