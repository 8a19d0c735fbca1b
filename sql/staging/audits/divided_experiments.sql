-- Was an experiment aggregated in pieces? A unit in two of them would count twice, and its change of arm go unseen.
-- One row such an experiment.
--
-- @kind audit
select distinct
    format(
        'Experiment {} was aggregated from different rows in {} and {}. Aggregate all of its rows at once.',
        experiment, min(file), max(file)
    ) as message
from summary_rows
where {{ source.is_aggregate | literal }}
group by experiment, arm
having count(distinct (arm_rows, first_day, last_day)) > 1
order by message
