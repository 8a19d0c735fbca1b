-- What does each core estimator make of each deal's winner, from the selected half alone?
-- One row per row of `winners` in a history.
--
-- @kind view
select
    winners.*,
    selected_estimate as observed,
    shrunk_mean(selected_estimate, selected_units, selected_average, concentration) as beta_binomial,
    selected_average as test_average
from {{ ref('winners') }}
inner join {{ ref('lineups') }} using (lineup)
inner join {{ ref('shrinkage_fits') }} on lineups.metric = shrinkage_fits.metric and half = shrinkage_fits.fold
