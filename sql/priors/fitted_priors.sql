-- What does each metric's history teach, and what else might it mean?
-- One row per metric, kind, rival and component, as in `priors`.
--
-- @kind scratch
--
-- rival: 0 for the prior itself. The others are draws of what the true prior might be
with {{ priors.fitted(ref('steady_arms')) }}

select * exclude (fold) from fitted
