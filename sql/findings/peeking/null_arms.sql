-- Which A/A tests are dealt? Each deals one arm into two pseudo-arms of twenty stretches.
-- One row an arm that has a unit for every stretch and some variation, and replicate.
--
-- @kind scratch
{% import 'deals.jinja' as deals %}
with large_enough as (
    select * from {{ ref('whole_arms') }}
    where units >= 40 and coalesce(variance, mean * (1 - mean)) > 0
)

select *, replicate * 100000 + position as path
from ({{ deals.replicated('large_enough', 40000) }})
