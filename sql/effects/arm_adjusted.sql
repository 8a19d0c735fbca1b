-- What is each arm's best estimate, after strata, ratios (the delta method) and CUPED?
-- One row an experiment, metric and arm that has units to compare.
--
-- @kind view
--
-- unit_variance: the variance of one unit's contribution to the estimate
-- adjustments: which of strata, ratio and CUPED apply; NULL if none
{% import 'adjusted.jinja' as adjusted %}
{{ adjusted.estimates(ref('arm_moments'), ref('metrics'), 'experiment, metric') }}
