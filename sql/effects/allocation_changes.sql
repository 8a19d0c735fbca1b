-- In which experiments did the split between arms change from one period to another?
-- One row per experiment and metric that has several disjoint periods.
--
-- @internal
--
-- periods: the periods that have units
-- p_value: of the chi-square test that every period has the same split
-- is_changed: p_value is under 0.001, so the periods are analysed as strata
with timed as (
    select * from {{ ref('cells') }}
    where time is not null
),

{{ checks.uneven_splits('timed', 'time', keys='experiment, metric', fewest=0) }}

select experiment, metric, levels as periods, p_value, p_value < assignment_level() as is_changed
from uneven_splits
order by experiment, metric
