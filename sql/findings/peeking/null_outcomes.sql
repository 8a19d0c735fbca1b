-- How often does each design declare a difference between two halves of one arm?
-- One row per metric and design.
--
-- @kind scratch
--
-- tests: the A/A tests dealt
-- false_positive_rate: the share of them in which the rule declared a difference
-- false_lift: the median gap at which it did, over the pair's mean
with {{ peeking.rates('false_positive_rate', ref('null_arms'), ref('null_stops')) }},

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
