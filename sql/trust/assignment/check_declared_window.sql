-- Did the experiment start in a window that its source or the settings declare bad?
-- One row per experiment.
--
-- @kind view
--
-- not_applicable: It has no date, or no window declared bad holds any test.
select
    experiment,
    if(in_bad_window, 'fail', 'pass') as verdict,
    if(
        in_bad_window,
        'It started in a window declared bad, when assignment was not random: leave it out of causal work.',
        'It started outside the windows declared bad.'
    ) as detail
from {{ ref('experiments') }}
where in_bad_window or (started is not null and (select bool_or(in_bad_window) from {{ ref('experiments') }}))
