-- Which priors might be the true one? How far a result varies among them is the prior's own doubt.
-- One row per metric, kind, rival and component, as in `priors`.
--
-- @kind view
select * from {{ ref('fitted_priors') }}
where rival > 0
