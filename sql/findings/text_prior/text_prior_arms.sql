-- What is each judge's prior for every arm of the lineups that it judged?
-- One row per judge, lineup and arm.
--
-- @kind scratch
--
-- prior_lift: as in `text_priors`; zero for an arm that wasn't judged
with judged as (
    select distinct judge, experiment, metric, prior_width from {{ ref('text_priors') }}
)

select judge, lineup, position, coalesce(prior_lift, 0) as prior_lift, judged.prior_width
from {{ ref('estimates') }}
inner join judged using (experiment, metric)
left join {{ ref('text_priors') }} using (judge, experiment, metric, arm)
