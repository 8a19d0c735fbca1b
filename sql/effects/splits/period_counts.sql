-- How many new units did each arm get in each period?
-- One row per experiment, arm and period. Empty for periods of activity, in which units recur.
--
-- @kind scratch
{% if settings.time_kind == 'cumulative' %}
-- Snapshots of means can't be subtracted, but the growth of a count is units that are new.
with snapshots as (
    select experiment, arm, time, day, sum(units + coalesce(untriggered_units, 0)) as total, count(*) as segments
    from {{ ref('observations') }}
    semi join {{ ref('assigned_units') }} using (experiment, metric)
    where time is not null
    group by experiment, arm, time, day
),

sized as (
    select *, sum(segments) over (partition by experiment, day) as snapshot_rows from snapshots
),

whole as (
    select * from sized
    qualify snapshot_rows = max(snapshot_rows) over (partition by experiment)
),

growth as (
    select
        experiment, arm, time, day,
        total - coalesce(lag(total) over so_far, 0) as units,
        coalesce(lag(total) over so_far < max(total) over so_far, false) as follows_fall
    from whole
    window so_far as (partition by experiment, arm order by day rows between unbounded preceding and 1 preceding)
)

select experiment, arm, time, day, units
from growth
qualify bool_and(units >= 0 and not follows_fall) over (partition by experiment, day)
{% else %}
select experiment, arm, time, day, sum(units) as units
from {{ ref('assigned_units') }}
where time is not null
group by experiment, arm, time, day
{% endif %}
