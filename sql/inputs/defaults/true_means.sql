-- In a simulated history, what was each arm's true mean?
-- One row per experiment, metric and arm. Empty for real data.
--
-- true_mean: the mean that the simulation drew from, averaged over the arm's units
select
    cast(experiment as varchar) as experiment,
    cast(metric as varchar) as metric,
    cast(arm as varchar) as arm,
    if(min(true_mean) = max(true_mean), min(true_mean), steady(weighted_avg(true_mean, units), abs(max(true_mean))))
        as true_mean
from {{ ref('simulated_rows') }}
group by all
order by all
