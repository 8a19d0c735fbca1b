-- Do the settings declare an A/A test that the input lacks?
-- One row per such name.
--
-- @kind audit
select format('aa_tests names ''{}'', but the input has no such experiment.', experiment) as message
from unnest([tidy_text(name) for name in cast({{ settings.aa_tests | literal }} as varchar[])]) as named (experiment)
anti join {{ ref('screened_experiments') }} using (experiment)
order by message
