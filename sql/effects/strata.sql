-- Where the allocation changed, what did each arm do in each period, and how much does the period count?
-- One row per experiment, metric, arm and period that the arm shares with the control, so an arm that was added late or
-- stopped early costs the others nothing. With no control, only the periods that have every arm, on one weight.
--
-- @kind scratch
--
-- is_reference: it is the control, or else the largest arm
-- weight: the Mantel-Haenszel weight of the arm against the reference; for the reference, the largest of those
-- reference_units: the reference's units in the period, beside its moments
with periods as (
    select
        experiment, metric, arm, time,
        min(day) as day,
        {{ adjustments.pooled('cells') }}
    from {{ ref('cells') }}
    semi join (from {{ ref('allocation_changes') }} where is_changed) using (experiment, metric)
    where cells.units > 0
    group by experiment, metric, arm, time
),

reference_arms as (
    select
        experiment, metric,
        arg_max(arm, (is_control, units, arm)) as reference,
        bool_or(is_control) as has_control,
        count(*) as arm_count
    from {{ ref('arm_totals') }}
    inner join {{ ref('arm_labels') }} using (experiment, arm)
    semi join periods using (experiment, metric)
    group by experiment, metric
),

paired as (
    select
        *,
        arm = reference as is_reference,
        {% for name in ['units'] + moments.means + moments.covariances | list %}
        any_value({{ name }}) filter (where arm = reference) over period as reference_{{ name }},
        {% endfor %}
    from periods
    inner join reference_arms using (experiment, metric)
    window period as (partition by experiment, metric, time)
    qualify count(*) over period >= if(has_control, 2, arm_count) and reference_units is not null
),

weighed as (
    select *, if(is_reference, 0, 1 / (1 / units + 1 / reference_units)) as pair_weight from paired
)

select
    * exclude (pair_weight),
    if(is_reference or not has_control, max(pair_weight) over (partition by experiment, metric, time), pair_weight)
        as weight
from weighed
order by experiment, metric, arm, time
