-- How many units were assigned to each arm, triggered or not?
-- One row per experiment, arm, cohort and segment. Summaries are read from the metric with the most units.
-- Where whole clusters were randomised, it counts those: the split of their units is noisier than a coin's.
--
-- @kind scratch
with recorded as not materialized (
    select experiment, metric, arm, time, day, segment, units + coalesce(untriggered_units, 0) as units
    from {{ ref('cells') }}
    anti join {{ ref('unit_counts') }} using (experiment)
),

by_metric as (
    select experiment, metric, sum(units) as units from recorded group by all
),

fullest as (
    select experiment, arg_min(metric, (-units, position)) as metric
    from by_metric
    inner join {{ ref('metrics') }} using (metric)
    group by experiment
),

clustered as (
    select experiment, arm, clusters as units from {{ ref('cluster_designs') }}
    -- An aggregate from version 0.1.0 counts units in its rows.
    where is_clustered and clustered_units is null
)

select * from recorded semi join fullest using (experiment, metric)
union all by name
select * from {{ ref('unit_counts') }} anti join clustered using (experiment)
union all by name
select * from clustered
