-- How tightly do an experiment's arms cluster around its average?
-- One row a metric and fold. Each is fitted on one selection half of the experiments in the other fold,
-- so no experiment is scored with a fit that saw it.
--
-- @kind finding
-- @needs history
--
-- fold: the experiments that the fit is for: fold_of(experiment, 2)
-- concentration: the units that the prior is worth: the beta-binomial's maximum-likelihood concentration
--   or, for means, that of its normal counterpart
-- prior_width: the standard deviation that it implies for the true difference between two arms
-- msprt_width: the width that the mSPRT mixes over: prior_width, but no less than a typical
--   experiment's standard error, below which the test could almost never stop
{% import 'deals.jinja' as deals %}
with halves as (
    select
        metric,
        1 - fold_of(experiment, 2) as fold,
        list_dot_product(selected_units, selected_means) / selected_total_units as average,
        unnest(selected_units) as arm_units,
        unnest(selected_means) as arm_mean,
        unnest(variances) as arm_variance,
        unnest(units) as whole_units
    from ({{ deals.dealt(ref('history_lineups'), 0.5, 1) }})
),

fits as (
    select
        metric, fold,
        fit_concentration(list(arm_units), list(arm_mean), list(average), list(arm_variance)) as concentration,
        avg(coalesce(arm_variance, average * (1 - average))) as unit_variance,
        median(sqrt(2 * coalesce(arm_variance, average * (1 - average)) / whole_units)) as typical_error
    from halves
    group by metric, fold
)

select
    metric, fold, concentration,
    sqrt(2 * unit_variance / (concentration + 1)) as prior_width,
    nullif(greatest(prior_width, typical_error), 0) as msprt_width
from fits
order by metric, fold
