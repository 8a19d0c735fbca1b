-- Were there units with no arm, or rows with no unit?
-- One row per experiment.
--
-- @kind scratch
--
-- not_applicable: It needs unit rows.
select
    experiment,
    cast(coalesce(sum(units) filter (where reason = 'no arm'), 0) as bigint) as armless,
    cast(coalesce(sum(row_count) filter (where reason = 'no unit id'), 0) as bigint) as nameless,
    if(armless + nameless > 0, 'warn', 'pass') as verdict,
    if(
        verdict = 'warn',
        format('Left out: {:,} units with no arm, and {:,} rows with no unit id. ', armless, nameless)
        || 'Exposures were probably not logged, or a join failed: check that every arm is hit alike.',
        'Every unit has an arm.'
    ) as detail
from {{ ref('experiments') }}
left join {{ ref('uncounted_units') }} using (experiment)
where (select is_from_units from {{ ref('input_traits') }})
group by experiment
