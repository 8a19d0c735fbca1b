-- What did each comparison show at each of its real looks?
-- One row per experiment, metric, arm other than the control, and look. Positive is better.
--
-- look: the look's number, from 1
-- time: the snapshot's or the latest cohort's time, as given
-- day: days since the experiment's start
-- units: so far, in the arm and in what it is tested against
-- traffic_share: those units over the last look's, at most 1
-- information_fraction: what the spending rules go by: traffic_share or, where the allocation changed, the share
--   of the strata's weight so far. NULL where it is no larger than at an earlier look
-- difference: the arm's estimate less its baseline
-- standard_error: of the difference, as in the readout
-- lift: the difference over the size of the baseline
-- z: the z-score with the p-value of the readout's test, uncorrected
-- always_valid_bound: the |z| at which the mixture SPRT stops. The difference, give or take this many standard
--   errors, is an interval that holds at all looks at once
with looks as (
    select
        lineup, step, arm, difference, lift,
        standard_error * sqrt(dispersion) as standard_error,
        cast(path_effects.units + other_units as bigint) as units,
        direction * tested_z({{ effects.pair() }}) / sqrt(dispersion) as z
    from {{ ref('path_effects') }}
    inner join (select lineup, metric from {{ ref('lineups') }}) using (lineup)
    inner join {{ ref('noise_factors') }} using (metric)
),

steps as (
    select distinct lineup, step, experiment, metric, time, day from {{ ref('path_periods') }}
),

weights as (
    -- A lopsided period tells less than its units suggest.
    select experiment, metric, arm, day, {{ sums.over('weight', 'so_far') }} as weight
    from {{ ref('strata') }}
    window so_far as (partition by experiment, metric, arm order by day)
),

shares as (
    select
        *,
        least(units / arg_max(units, step) over path, 1) as traffic_share,
        coalesce(weight / max(weight) over path, traffic_share) as information,
        arg_max(standard_error, step) over path as final_error
    from looks
    inner join steps using (lineup, step)
    asof left join weights using (experiment, metric, arm, day)
    window path as (partition by lineup, arm)
    qualify count(*) over path >= 2
)

select
    experiment, metric, arm,
    row_number() over earlier as look,
    time, day, units, traffic_share,
    if(information > coalesce(max(information) over earlier, 0), information, null) as information_fraction,
    difference, standard_error, lift, z,
    -- The mixture is as wide as the difference that the whole test could detect. So it needs no history and
    -- sees no result, and its bound is within 0.001 of the lowest possible at the last look when alpha is 5%.
    msprt_bound(standard_error, nullif(2.8 * final_error, 0), {{ settings.alpha | literal }}) as always_valid_bound
from shares
window earlier as (partition by lineup, arm order by step rows between unbounded preceding and 1 preceding)
order by experiment, metric, arm, look
