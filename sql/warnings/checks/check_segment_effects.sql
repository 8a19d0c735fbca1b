-- Does an arm's effect really differ between segments?
-- One row per experiment. All its segments are tested at once, so looking at more finds no more by chance.
--
-- @kind scratch
--
-- not_applicable: It needs two segments or more, with 30 units per arm in each.
with segmented as (
    select cells.*, segment as level, coalesce(phase, 0) as phase
    from {{ ref('cells') }}
    left join {{ ref('period_phases') }} using (experiment, day)
    where segment is not null
),

{{ contrasts.uneven_effects('segmented') }},

{{ checks.discoveries('uneven_effects') }}

select
    *,
    format(
        'Of {} segments, arm {} moves {} by {} in {} and by {} in {}. ',
        levels, arm, metric, best_effect, best_level, worst_effect, worst_level
    ) || if(
        is_discovery,
        'The average hides a real difference: look for a bug in one segment, or decide for each.',
        'Chance can explain the gap.'
    ) as detail
from discoveries
