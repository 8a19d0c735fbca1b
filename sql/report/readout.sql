-- What does the page's readout list?
-- One row per experiment, metric and arm: the newest 250 of each metric, and at most 1,200 in all.
-- `comparisons` has every one.
--
-- @kind finding
-- @internal
select readout_arms.*
from {{ ref('readout_arms') }}
inner join {{ ref('experiments') }} using (experiment)
inner join {{ ref('metrics') }} using (metric)
qualify
    row_number() over (partition by metric order by started desc, experiment asc, is_control desc, arm asc)
    <= least(250, ceil(1200 / (select count(*) from {{ ref('metrics') }})))
order by started desc, experiment asc, position asc, is_control desc, arm asc
