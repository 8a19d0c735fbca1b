-- How large are true lifts in this history? The prior behind `arm_estimates` and `promise`, fitted to all the
-- traffic of the trusted experiments.
-- One row per metric, kind of test and normal component. The weights of a metric and kind sum to one.
--
-- @needs trusted_history
--
-- kind: NULL for all kinds together
-- centre: the component's mean lift of one arm over another, in shares of the experiment's average; positive is better
-- spread: its standard deviation; zero is no effect at all
-- shared: the share of its variance that an experiment's treatments have in common, when they all come from this
--   component; NULL when each draws its own
-- weight: its probability
-- typical_baseline: the median experiment's average
-- elasticity: lifts scale with the baseline to this power: see prior_stretch
-- resolution: the smallest spread of lifts that this history could tell from none
-- known_kinds: every kind of test in the history, whether or not it has a prior of its own
with {{ priors.fitted(ref('steady_arms')) }}

select
    fitted.* exclude (fold), direction, experiments,
    (select list(distinct kind order by kind) filter (where kind is not null) from {{ ref('lineups') }}) as known_kinds
from fitted
inner join {{ ref('prior_kinds') }} as kinds
    on fitted.metric = kinds.metric and fitted.kind is not distinct from kinds.kind
inner join {{ ref('metrics') }} on fitted.metric = metrics.metric
order by fitted.metric, fitted.kind nulls first, shared, spread, centre
