-- Does an effect wear off (novelty) or grow (primacy) with time?
-- One row per experiment. Where events follow the same units over time, they are used in place of entry cohorts.
--
-- @kind scratch
--
-- not_applicable: It needs results for two periods or more, with 30 units per arm in each.
{% set is_cumulative = settings.time_kind == 'cumulative' %}
with trends as (
    {% if is_cumulative %}
    -- After a change of allocation, a trend in the snapshots is that change.
    from {{ ref('snapshot_trends') }} anti join (from {{ ref('split_changes') }} where is_ramp) using (experiment)
    {% else %}
    from {{ ref('lifetime_trends') }}
    union all by name
    from {{ ref('period_trends') }} anti join {{ ref('lifetime_trends') }} using (experiment, metric)
    {% endif %}
),

{{ checks.discoveries('trends') }}

select
    experiment, metric,
    {{ 'null' if is_cumulative else 'p_value' }} as p_value,
    if(is_discovery, 'warn', '{{ "not_applicable" if is_cumulative else "pass" }}') as verdict,
    concat_ws(
        ' ',
        format('Arm {} moves {} by {}.', arm, metric, trend),
        case
            when is_discovery and is_fading then 'It looks like novelty wearing off: run longer, and expect less.'
            when is_discovery then 'It looks like primacy, as users adjust: run longer before deciding.'
            when {{ (not is_cumulative) | literal }} then 'Chance can explain the gap.'
        end,
        {{ ('Cumulative means show a trend, but allow no test of it.' if is_cumulative else none) | literal }}
    ) as detail
from discoveries
