-- Do larger experiments have the power that smaller ones lack?
-- One row per metric and traffic decile. Lifts, power and units are medians over its experiments.
--
-- @kind finding
-- @needs history
-- @internal
--
-- decile: from 1, the tenth of experiments with the fewest units per arm, to 10
-- experiments: the experiments in it
-- units_per_arm: the median of the experiments' mean units per arm
-- detectable_lift: the median lift that they had the wanted power for
-- textbook_lift: the median by the usual formula
-- held_out_lift: the median of their winners' held-out lifts, each averaged over replicates
-- realised_power: the median power for that lift
-- powered_share: the share of them whose held_out_lift is at least their detectable_lift
with ranked as (
    select *, ntile(10) over (partition by metric order by units_per_arm, experiment) as decile
    from {{ ref('power') }}
    semi join {{ ref('power_summary') }} using (metric)
    where realised_power is not null
)

select
    metric, decile,
    count(*) as experiments,
    median(units_per_arm) as units_per_arm,
    median(detectable_lift) as detectable_lift,
    median(textbook_lift) as textbook_lift,
    {{ intervals.median('held_out_lift', 'ranked.held_out_lift') }},
    median(realised_power) as realised_power,
    {{ intervals.share('powered_share', 'cast(is_powered as integer)', '1') }}
from ranked
group by metric, decile
order by metric, decile
