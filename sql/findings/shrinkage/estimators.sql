-- Which estimate of the winner's mean, made on half the traffic, best predicts the other half?
-- One row per metric, estimator and slice. Every decision is scored by itself.
--
-- @kind finding
-- @needs history
--
-- estimator: observed (the winner's own mean), test_average (its experiment's), or beta_binomial (between
--   them, by `shrinkage_fits`; for a metric that is a mean, the normal counterpart)
-- slice: all winners, or the significant ones
-- experiments: the experiments behind the row
-- relative_bias: the mean error over the mean held-out value; positive flatters the winner
-- rmse: the root mean squared error, in the metric's units
-- mae: the mean absolute error
-- excess_mse: the mean squared error, less the held-out half's own noise
with {{ scoring.scores(ref('core_predictions'), ['observed', 'beta_binomial', 'test_average']) }}

select metric, estimator, slice, experiments, columns('^relative_bias'), rmse, mae, excess_mse
from scores
order by metric, slice, estimator
