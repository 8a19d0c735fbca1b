-- When overlift promises a lift from half the traffic, does the other half deliver it?
-- One row per metric and band: winners in equal groups, by the lift promised. A short history has fewer bands.
--
-- @kind finding
-- @needs trusted_history
-- @internal
--
-- band: from 1, the lowest promises
-- experiments: the experiments with a deal in the band
-- apparent_lift: the mean lift on the selected half
-- promised_lift: the mean lift promised from that half
-- held_out_lift: the mean lift on the held-out half
-- is_kept: the promise is within the held-out lift's interval
with ranked as (
    select
        metric, lineup, apparent_lift, promised_lift, held_out_lift,
        (row_number() over (partition by metric order by promised_lift, lineup, replicate) - 1)
        / count(*) over (partition by metric) as place
    from {{ ref('judged_deals') }}
),

bands as (
    select metric, least(greatest(floor(sqrt(count(distinct lineup)) / 2), 2), 10) as bands
    from ranked
    group by metric
),

by_experiment as (
    select
        metric,
        cast(floor(place * bands) + 1 as integer) as band,
        count(*) as deals,
        total(apparent_lift) as apparent,
        total(promised_lift) as promised,
        total(held_out_lift) as held_out
    from ranked
    inner join bands using (metric)
    group by metric, band, lineup
),

banded as (
    select
        metric, band,
        count(*) as experiments,
        total(apparent) / sum(deals) as apparent_lift,
        total(promised) / sum(deals) as promised_lift,
        {{ intervals.ratio('held_out_lift', 'held_out', 'deals') }},
        promised_lift between held_out_lift_low and held_out_lift_high as is_kept
    from by_experiment
    group by metric, band
),

bounded as (
    select metric, -1 as lowest from {{ ref('never_negative_metrics') }}
    semi join (from {{ ref('metrics') }} where direction > 0) using (metric)
)

select
    banded.* replace (
        if(held_out_lift_low < lowest, least(lowest, held_out_lift), held_out_lift_low) as held_out_lift_low
    )
from banded
left join bounded using (metric)
order by metric, band
