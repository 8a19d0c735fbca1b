-- Which experiments should not run together?
-- One row per pair, for the 50 with the strongest evidence. `experiment_pairs` has them all.
--
-- @kind finding
select experiment, other_experiment, shared_units, p_value, evidence
from {{ ref('experiment_pairs') }}
where should_not_overlap
order by p_value, experiment, other_experiment
limit 50
