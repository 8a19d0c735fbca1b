-- What are each arm's moments over all its recorded units?
-- One row per experiment, metric and arm that has units.
--
-- @kind scratch
--
-- third_moment: the central third moment within cells, which is enough to judge skew
with counted as not materialized (
    select * from {{ ref('cells') }}
    where units > 0
)

-- Pooling is the slow part, and only cohorts and segments need it.
select experiment, metric, arm, units, {{ (moments.means + moments.covariances | list) | join(', ') }}, third_moment
from counted
where not exists (from counted where time is not null or segment is not null)
union all
select
    experiment, metric, arm,
    {{ adjustments.pooled('counted') }}
    pooled_mean(counted.units, counted.third_moment) as third_moment
from counted
where exists (from counted where time is not null or segment is not null)
group by experiment, metric, arm
