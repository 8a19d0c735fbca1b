-- What did each check find?
-- One row per check, those that found most first.
--
-- @kind finding
-- @internal
--
-- decides_trust: it checks assignment, so it can fail
-- checked: the experiments that it applied to
-- passed: those that passed
-- warned: those with a warning
-- failed: those that failed
-- skipped_because: if it applied to none, why
select
    check_name,
    'check_' || check_name in {{ models_in('trust/assignment') | map(attribute='name') | list | literal }}
        as decides_trust,
    count(*) filter (where verdict != 'not_applicable') as checked,
    count(*) filter (where verdict = 'pass') as passed,
    count(*) filter (where verdict = 'warn') as warned,
    count(*) filter (where verdict = 'fail') as failed,
    if(checked = 0, max(detail), null) as skipped_because
from {{ ref('trust_checks') }}
group by check_name
order by failed desc, warned desc, checked desc, check_name
