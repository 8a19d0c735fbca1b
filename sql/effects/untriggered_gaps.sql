-- Do the units that never triggered differ between the arms? They met no change, so they should not.
-- One row per experiment with such units, about the metric on which they differ most clearly.
--
-- @kind scratch
--
-- is_discovery: they differ, so the effect on the triggered units is not the whole effect
with untriggered as (
    select experiment, metric, units, rest_mean as mean, rest_spread as variance from {{ ref('trigger_evidence') }}
),

{{ checks.spreads('untriggered', 'experiment, metric') }},

{{ checks.discoveries('spreads', 'metric') }}

select experiment, metric, p_value, lowest_mean, highest_mean, is_discovery from discoveries
