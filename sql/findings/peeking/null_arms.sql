-- Which A/A tests are dealt? Each deals one arm into two pseudo-arms of twenty stretches.
-- One row per replicate of an arm that has a unit for every stretch, and some variation.
--
-- @kind scratch
with large_enough as (
    select lineup, position, metric, family, key, units, estimate, variance from {{ ref('history_arms') }}
    where units >= 40 and unit_variance(family, estimate, variance) > 0
),

{{ deals.replicated('large_enough', 40000) }}

select *, replicate * 1000 + position as path from replicated
