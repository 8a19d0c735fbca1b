-- Were the experiments large enough for the lifts that they found?
-- One row per metric. Lifts, power and units are medians over experiments.
--
-- @kind finding
-- @needs history
-- @internal
--
-- experiments: those with a realised power
-- units_per_arm: the median of the experiments' mean units per arm
-- detectable_lift: the median lift that they had the wanted power for
-- textbook_lift: the median by the usual formula
-- held_out_lift: the median of their winners' held-out lifts, each averaged over replicates
-- realised_power: the median power for that lift
-- powered_share: the share of experiments whose held_out_lift is at least their detectable_lift
-- units_needed: the units per arm that the median experiment needs to detect the median held_out_lift;
--   NULL unless that lift is clearly positive
-- traffic_multiple: units_needed over units_per_arm
with medians as (
    select
        metric,
        count(*) as experiments,
        median(units_per_arm) as units_per_arm,
        {{ intervals.median('detectable_lift', 'power.detectable_lift') }},
        median(textbook_lift) as textbook_lift,
        {{ intervals.median('held_out_lift', 'power.held_out_lift') }},
        {{ intervals.median('realised_power', 'power.realised_power') }},
        {{ intervals.share('powered_share', 'cast(is_powered as integer)', '1') }}
    from {{ ref('power') }}
    where power.realised_power is not null
    group by metric
    having count(*) >= {{ settings.min_experiments }}
),

needs as (
    select
        metric,
        ceil(
            median(
                units_needed(
                    baseline, unit_variance, direction * medians.held_out_lift, 1, {{ effects.naive_z() }},
                    {{ settings.power | literal }}
                )
            )
        ) as units_needed
    from {{ ref('power') }}
    inner join medians using (metric)
    inner join {{ ref('metrics') }} using (metric)
    where held_out_lift_low > 0 and power.realised_power is not null
    group by metric
)

select *, units_needed / units_per_arm as traffic_multiple
from medians
left join needs using (metric)
order by metric
