-- What does each prior promise for the winner, from the selected half alone?
-- One row per estimator, lineup and replicate. Estimates and lifts are signed so that higher is better.
--
-- @kind scratch
--
-- baseline: the estimate of the control's true mean, or of the experiment's average
with {{ priors.steadied(ref('scored_arms'), 'lineup, replicate', 'selected_') }},

{{ priors.under('posterior_chances', 'steadied', ref('selection_priors'), 'metric, fold', rivals='estimator') }}

select estimator, lineup, replicate, estimate, baseline, lift, prob_better
from under_prior
semi join {{ ref('winners') }} using (lineup, replicate, position)
