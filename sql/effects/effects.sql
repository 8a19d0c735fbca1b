-- What is each arm's effect, on all the traffic?
-- One row per row of `estimates` other than a control. Unlike in `comparisons`, positive always means better.
--
-- is_best: it is the best treatment; of tied ones, the first by name
-- difference: how far the estimate is from the baseline, in the better direction
-- standard_error: of the difference
-- lift: the difference over the size of the baseline; NULL where that is too near zero
-- other_units: the units that the arm is tested against: the control's, or else those of all the other arms
-- other_estimate: their estimate
-- other_variance: the variance of one of them
-- z: by how many standard errors the arm beats the units that it is tested against, in a plain z-test
with compared as (
    select
        * exclude (standard_error, baseline),
        {{ effects.comparison() }}
    from {{ ref('estimates') }}
    inner join {{ ref('lineups') }} using (lineup, experiment, metric, family)
)

select
    experiment, metric, arm, family, direction, has_control, position = best_position as is_best,
    baseline, difference, standard_error, lift, z,
    units, estimate, variance, other_units, other_estimate, other_variance, lineup, position
from compared
where not is_control
order by lineup, position
