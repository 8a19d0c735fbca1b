-- Does the input show how any experiment's results grew over time?
--
-- @kind need
with timed as (
    select experiment from {{ ref('observations') }}
    group by experiment, metric
    having min(day) < max(day)
)

select
    case
        when count(*) = 0 then 'it needs cumulative snapshots or entry cohorts at two times or more'
        when {{ (settings.time_kind == 'activity') | literal }}
            then 'the periods count the same units again and again, so they cannot be added up into a path'
    end as reason
from timed
having reason is not null
