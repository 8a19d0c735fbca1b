-- What would the prior be without each fold's experiments?
-- One row per metric, fold, kind and component, as in `priors`.
--
-- @kind scratch
with {{ priors.fitted(ref('steady_arms'), by_fold=true) }}

select * from fitted
