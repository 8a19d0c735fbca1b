-- What would each experiment's lineup have been, had it been read at each step?
-- One row a lineup and step at which two of its arms can be compared, with the columns that effects.jinja reads.
--
-- @kind view
{% import 'adjusted.jinja' as adjusted %}
{% set snapshots = '(select *, false as is_stratified from ' ~ ref('path_periods') ~ ')' %}
{% set moments = snapshots if settings.time_kind == 'cumulative' else ref('cohort_moments') %}
with so_far as (
    {{ adjusted.estimates(moments, ref('metrics'), 'experiment, metric, step') }}
),

comparable as (
    select
        lineup, step, arm, direction, final.has_control, has_lift, is_counted, skew, estimate, unit_variance,
        list_position(final.arms, arm) as place,
        cast(so_far.units as double) as size
    from so_far
    inner join {{ ref('lineups') }} as final using (experiment, metric)
    inner join {{ ref('arm_lists') }} using (experiment, metric)
    where place is not null and size >= 2 and estimate is not null and unit_variance is not null
    order by lineup, step, place
),

listed as (
    select
        lineup, step, direction, has_control, has_lift, is_counted,
        list(arm) as arms,
        list(size) as units,
        list(estimate) as means,
        list(unit_variance) as own_variances,
        sum(size) as total_units,
        sum(size * unit_variance) / sum(size) as pooled_variance,
        variance_floor(pooled_variance, min(size), max(size), any_value(skew)) as floor_variance
    from comparable
    group by lineup, step, direction, has_control, has_lift, is_counted
    having count(*) >= 2 and (min(place) = 1 or not has_control)
)

select
    *,
    list_transform(own_variances, lambda own: if(is_counted, null, greatest(own, floor_variance))) as variances,
    if(is_counted, null, list_dot_product(units, list_transform(variances, lambda it: coalesce(it, 0))) / total_units)
        as average_variance
from listed
