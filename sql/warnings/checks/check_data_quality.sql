-- Did a data-quality metric, which no treatment should touch, move?
-- One row per experiment.
--
-- @kind scratch
--
-- not_applicable: It needs a metric whose role is data_quality.
with moves as (
    select experiment, metric, arm, p_value, effect_words(baseline + difference, baseline, lift is not null) as effect
    from {{ ref('comparisons') }}
    semi join (from {{ ref('metrics') }} where role = 'data_quality') using (metric)
),

{{ checks.discoveries('moves') }}

select
    *,
    format('Arm {} moves {} by {}', arm, metric, effect)
    || advice(is_discovery, 'The arms are probably logged differently: mend that before reading the other metrics.')
        as detail
from discoveries
