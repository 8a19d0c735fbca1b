-- Is an experiment with one arm just another's name, in other letter case or with a stop after it?
-- One row per such name. Its rows would otherwise go missing from the other's comparison.
--
-- @kind audit
select
    format(
        'Experiment ''{}'' has one arm, and differs from ''{}'' only in spelling. Spell them alike, or more apart.',
        arg_min(experiment, (arms, experiment)), arg_max(experiment, (arms, experiment))
    ) as message
from {{ ref('screened_experiments') }}
group by loose_name(experiment)
having count(*) > 1 and min(arms) = 1
order by message
