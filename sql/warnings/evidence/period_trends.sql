-- Does an arm's effect differ between an experiment's earlier and later periods?
-- One row per experiment, metric and arm. Entry cohorts are cut into halves. Periods of activity share units and
-- can't be added, so there the first is compared with the last, which is conservative.
--
-- @kind view
--
-- is_fading: the earlier effect is the better one
with spans as (
    select experiment, min(day) as first_day, max(day) as last_day from {{ ref('observations') }}
    where day is not null and units > 0
    group by experiment
),

halves as (
{% if settings.time_kind == 'activity' %}
    select *, case day when first_day then 'early' when last_day then 'late' end as level, 0 as phase
    from {{ ref('observations') }}
{% else %}
    select cells.*, if(day < (first_day + last_day) / 2, 'early', 'late') as level, coalesce(phase, 0) as phase
    from {{ ref('cells') }}
    left join {{ ref('period_phases') }} using (experiment, day)
{% endif %}
    inner join spans using (experiment)
    where day is not null
),

{{ contrasts.uneven_effects('halves') }}

select
    experiment, metric, arm, p_value,
    best_level = 'early' as is_fading,
    format(
        {% if settings.time_kind == 'activity' %}
        '{} in the first period and {} in the last',
        {% else %}
        '{} among units that entered in the first half and {} in the second',
        {% endif %}
        if(is_fading, best_effect, worst_effect),
        if(is_fading, worst_effect, best_effect)
    ) as trend
from uneven_effects
