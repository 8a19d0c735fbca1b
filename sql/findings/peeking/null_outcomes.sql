-- How often does each design declare a difference between two halves of one arm?
-- One row per metric and design.
--
-- @kind scratch
--
-- tests: the A/A tests dealt
-- false_positive_rate: the share of them in which the rule declared a difference
-- false_lift: the median gap at which it did, over the pair's mean
{% import 'intervals.jinja' as intervals %}
with designs as (
    select distinct metric, design, rule, looks, sweep_width from {{ ref('stopping_designs') }}
),

dealt as (
    select lineup, any_value(metric) as metric, count(*) as paths from {{ ref('null_arms') }}
    group by lineup
),

stopped as (
    select lineup, design, count(*) as stops from {{ ref('null_stops') }}
    group by lineup, design
),

rates as (
    select
        design,
        cast(sum(paths) as bigint) as tests,
        {{ intervals.share('false_positive_rate', 'coalesce(stops, 0)', 'paths') }}
    from dealt
    inner join designs using (metric)
    left join stopped using (lineup, design)
    group by design
    having count(*) >= fewest_experiments()
),

lifts as (
    select design, median(abs(safe_divide(gap, level))) as false_lift
    from {{ ref('null_stops') }}
    semi join (from {{ ref('history_lineups') }} where has_lift) using (lineup)
    group by design
    having count(*) >= fewest_experiments()
)

select metric, rule, looks, sweep_width, rates.* exclude (design), false_lift
from designs
inner join rates using (design)
left join lifts using (design)
