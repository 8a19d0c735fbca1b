-- Which rows add up to each arm's whole, counting every unit once?
-- One row per experiment, metric, arm, cohort and segment. Of cumulative snapshots or periods of activity,
-- only the one that stands for the whole, with no time.
--
{% if settings.time_kind in ('cumulative', 'activity') %}
-- @kind scratch
select observations.* replace (cast(null as varchar) as time, cast(null as double) as day)
from {{ ref('observations') }} as observations
inner join {{ ref('chosen_times') }} using (experiment, metric)
where chosen_day is null or observations.day {{ '<=' if settings.time_kind == 'cumulative' else '=' }} chosen_day
qualify row_number() over (partition by experiment, metric, arm, segment order by observations.day desc) = 1
order by experiment, metric, arm, segment
{% else %}
-- @kind view
select * from {{ ref('observations') }}
{% endif %}
