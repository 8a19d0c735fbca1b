-- By which of its splits is each experiment judged, and does that fail?
-- One row per experiment that has units, as in `split_fits`. A ramp is judged by its main phase.
--
-- @kind view
--
-- is_failed: the counts miss the split that was meant. Never for active units, whose number a treatment can change
select
    split_fits.*,
    coalesce(p_value < assignment_level(), false) and {{ (settings.time_kind != 'activity') | literal }} as is_failed
from {{ ref('split_fits') }}
left join (from {{ ref('split_changes') }} where is_ramp) using (experiment)
where phase = coalesce(main_phase, 0)
