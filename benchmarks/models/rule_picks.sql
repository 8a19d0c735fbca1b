-- Which arm does each rule ship?
-- One row per rule and experiment in which it ships.
select rule_outcomes.metric, rule, experiment, arm
from {{ ref('rule_outcomes') }}
inner join {{ ref('estimates') }} using (lineup, position)
