-- How many experiments can be trusted?
-- One row.
--
-- @kind finding
-- @internal
--
-- experiments: all that were checked
-- failed: those that fail a check of assignment, and so are not trusted
-- warned: the trusted ones with a warning
-- clean: the trusted ones with none
-- failed_by_chance: how many failures the tests of assignment would give if nothing were wrong, at most
-- checks: the checks that applied to any experiment
with flagged as (
    select bool_or(verdict = 'fail') as has_failed from {{ ref('trust_checks') }}
    where verdict in ('warn', 'fail')
    group by experiment
),

flags as (
    select count(*) filter (where has_failed) as failed, count(*) filter (where not has_failed) as warned from flagged
),

chances as (
    select cast(assignment_level() * count(p_value) as double) as failed_by_chance
    from {{ ref('trust_checks') }}
    semi join (from {{ ref('trust_by_check') }} where decides_trust) using (check_name)
)

select experiments, failed, warned, experiments - failed - warned as clean, failed_by_chance, checks
from flags
cross join chances
cross join (select count(*) as experiments from {{ ref('experiments') }})
cross join (select count(*) as checks from {{ ref('trust_by_check') }} where checked > 0)
