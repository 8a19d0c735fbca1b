-- Where there is no prior, what lift does the hybrid estimator give the best treatment?
-- One row per such lineup. Lifts are signed so that positive is better.
--
-- @kind view
with listed as (
    select
        lineup, has_control, best_position,
        list(units order by position) as units,
        list(signed_estimate order by position) as estimates,
        list(steady_error order by position) as errors
    from {{ ref('steady_arms') }}
    inner join {{ ref('lineups') }} using (lineup)
    semi join {{ ref('promisable_lineups') }} using (lineup)
    anti join {{ ref('priors') }} using (metric)
    group by lineup, has_control, best_position
)

select lineup, best_position as position, unnest(hybrid_lift(has_control, units, estimates, errors, best_position))
from listed
