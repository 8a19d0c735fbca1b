-- Do arms that should be alike, in a declared A/A test or as duplicates, agree?
-- One row per experiment.
--
-- @kind scratch
--
-- not_applicable: It is no declared A/A test, and has no duplicate arms.
with {{ checks.discoveries(ref('alike_arms'), 'metric, first_arm') }}

select
    *,
    format('{} arms that should be alike have {} from {:.4g} to {:.4g}', freedom + 1, metric, lowest_mean, highest_mean)
    || advice(
        is_discovery,
        'They differ in something unrecorded, or units are not independent: find out which before trusting small lifts.'
    ) as detail
from discoveries
