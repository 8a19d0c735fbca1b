-- What does the text alone say about each arm, before any traffic?
-- One row per judge and arm, in experiments with one image. An arm that wasn't judged has no row.
--
-- @internal
--
-- prior_lift: the expected lift over the experiment's average, signed so that positive is better
select judge, experiment, metric, arm, slope * preference as prior_lift, prior_width
from {{ ref('headline_preferences') }}
inner join {{ ref('text_prior_fits') }} using (judge, fold)
inner join {{ ref('headline_arms') }} using (experiment, headline)
order by judge, experiment, arm
