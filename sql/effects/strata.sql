-- Where the allocation changed, what did each arm do in each period, and how much does the period count?
-- One row an experiment, metric, arm and period in which every arm has units.
--
-- @kind scratch
--
-- weight: the period's Mantel-Haenszel weight, the same for all its arms
{% import 'moments.jinja' as moments %}
with periods as (
    select
        experiment, metric, arm, time,
        min(day) as day,
        {{ moments.pooled('cells') }}
    from {{ ref('cells') }} as cells
    semi join (from {{ ref('allocation_changes') }} where is_changed) using (experiment, metric)
    where cells.units > 0
    group by experiment, metric, arm, time
)

select
    periods.*,
    -- The control against a typical treatment, whose size is the harmonic mean.
    1 / (
        coalesce(avg(1 / units) filter (where is_control) over period, 0)
        + avg(1 / units) filter (where not is_control) over period
    ) as weight
from periods
inner join {{ ref('arm_labels') }} using (experiment, arm)
window period as (partition by experiment, metric, time)
qualify count(*) over period = count(distinct arm) over (partition by experiment, metric)
order by experiment, metric, arm, time
