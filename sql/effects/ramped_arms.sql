-- Which arms took in their units at other times than the control, in cumulative snapshots of a ramp? Pooling would
-- compare early units with late ones. Snapshots can't be subtracted to make strata, because old units keep converting.
-- One row per such experiment and arm. With no control, arms are set against the largest.
--
-- @kind scratch
{% if settings.time_kind == 'cumulative' %}
with entered as (
    select
        experiment, arm, day, is_control,
        sum(units) over (partition by experiment, arm) as arm_units,
        safe_divide(sum(units) over (partition by experiment, arm order by day), arm_units) as share_so_far
    from {{ ref('period_counts') }}
    inner join {{ ref('arm_labels') }} using (experiment, arm)
    semi join (from {{ ref('split_changes') }} where is_ramp) using (experiment)
),

reference_arms as (
    select * from entered
    qualify arm = arg_max(arm, (is_control, arm_units, arm)) over (partition by experiment)
)

select experiment, own.arm
from entered as own
inner join reference_arms as base using (experiment, day)
group by experiment, own.arm, own.arm_units, base.arm_units
-- Chance stays under the first bound 99 times in 100. The second lets one late count in a very large test pass.
having
    mean_of(abs(own.share_so_far - base.share_so_far))
    > greatest(0.75 * sqrt(1 / own.arm_units + 1 / base.arm_units), 0.001)
{% else %}
select '' as experiment, '' as arm
where false
{% endif %}
