-- What is each judge's prior for a lineup's arms, in the lineup's order?
-- One row a judge and lineup that it has a prior for.
--
-- @kind scratch
--
-- prior_lifts: each arm's prior_lift; zero for an arm that wasn't judged
with by_arm as (
    select judge, experiment, metric, map(list(arm), list(prior_lift)) as priors, any_value(prior_width) as prior_width
    from {{ ref('text_priors') }}
    group by judge, experiment, metric
)

select judge, lineup, list_transform(arms, lambda arm: coalesce(priors[arm], 0)) as prior_lifts, prior_width
from by_arm
inner join {{ ref('lineups') }} using (experiment, metric)
order by judge, lineup
