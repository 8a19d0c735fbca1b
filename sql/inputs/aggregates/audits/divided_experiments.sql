-- Was an experiment aggregated in pieces? A unit in two of them would count twice, and its change of arm go unseen.
-- One row per such experiment.
--
-- @kind audit
with divided as (
    select experiment, min(file) as one_file, max(file) as other_file
    from {{ ref('summary_rows') }}
    group by experiment, arm
    having min((arm_rows, first_day, last_day)) is distinct from max((arm_rows, first_day, last_day))
)

select distinct
    format(
        'Experiment {} was aggregated from different rows in {} and {}. Aggregate all of its rows at once.',
        experiment, one_file, other_file
    ) as message
from divided
order by message
