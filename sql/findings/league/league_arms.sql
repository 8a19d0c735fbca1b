-- On whose deals are the priors and the decision rules scored?
-- One row per arm of a metric that has a prior, as in `dealable_arms`.
--
-- @kind scratch
--
-- replicates: the setting, or fewer where they already give the largest metric 100,000 deals
{% import 'deals.jinja' as deals %}
with with_prior as (
    select lineup, metric from {{ ref('lineups') }}
    semi join {{ ref('prior_kinds') }} using (metric)
),

{{ deals.needed('with_prior', 100000) }}

select * from {{ ref('dealable_arms') }}
semi join with_prior using (lineup)
cross join needed
