-- What may a decision rule see of each arm?
-- One row per deal in `rule_deals` and arm, with its selected half.
--
-- @kind view
select * exclude (held_out_estimate)
from {{ ref('scored_arms') }}
semi join {{ ref('rule_deals') }} using (lineup, replicate)
