-- How tightly do an experiment's arms cluster around its average?
-- One row per metric and fold. Each is fitted on one selected half of the experiments in the other fold,
-- so no experiment is scored with a fit that saw it.
--
-- @kind finding
-- @needs history
-- @internal
--
-- fold: the experiments that the fit is for: fold_of(experiment, 2)
-- concentration: the units that the prior is worth: the beta-binomial's maximum-likelihood concentration
--   or, for means, that of its normal counterpart
-- prior_width: the standard deviation that it implies for the true difference between two arms
-- msprt_width: the width that the mSPRT mixes over: prior_width, but no less than a typical
--   experiment's standard error, below which the test could almost never stop
with averages as (
    select lineup, total(units * estimate) / sum(units) as half_average from {{ ref('selected_halves') }}
    group by lineup
),

halves as (
    select
        selected_halves.*, metric, half_average,
        1 - half as fold,
        unit_variance(selected_halves.family, half_average, variance) as arm_variance
    from {{ ref('selected_halves') }}
    inner join averages using (lineup)
    inner join {{ ref('lineups') }} using (lineup)
),

fits as (
    select
        metric, fold,
        fit_concentration(
            list(
                struct_pack(units, estimate, half_average, variance := given_variance(family, variance))
                order by lineup, position
            )
        ) as concentration,
        mean_of(arm_variance) as unit_variance,
        median(sqrt(2 * arm_variance / whole_units)) as typical_error
    from halves
    group by metric, fold
)

select
    metric, fold, concentration,
    sqrt(2 * unit_variance / (concentration + 1)) as prior_width,
    nullif(greatest(prior_width, typical_error), 0) as msprt_width
from fits
order by metric, fold
