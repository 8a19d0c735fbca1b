-- Did the same share of each arm trigger? If not, the triggered units are not alike.
-- One row per experiment.
--
-- @kind scratch
--
-- not_applicable: It needs a metric with a trigger.
with rates as (
    select experiment, metric, units / triggered_share as assigned, triggered_share as mean
    from {{ ref('arms') }}
    anti join {{ ref('clustered_experiments') }} using (experiment)
    where triggered_share > 0
),

triggered as (
    select
        experiment, metric, assigned as units, mean,
        mean * (1 - mean) * assigned / greatest(assigned - 1, 1) as variance
    from rates
    union all
    select experiment, metric, units, trigger_mean as mean, trigger_spread as variance
    from {{ ref('trigger_evidence') }}
    semi join {{ ref('clustered_experiments') }} using (experiment)
),

{{ checks.spreads('triggered', 'experiment, metric') }},

{{ checks.discoveries('spreads', 'metric') }}

select
    *,
    format('From {:.1f}% to {:.1f}% of an arm triggered {}', 100 * lowest_mean, 100 * highest_mean, metric)
    || advice(is_discovery, 'The treatment probably affects the trigger: analyse all assigned units instead.') as detail
from discoveries
