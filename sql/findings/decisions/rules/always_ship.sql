-- Ship the best treatment, whatever the evidence.
-- One row per deal.
--
-- @kind view
select 'Always ship the best' as rule, lineup, replicate, position, 1 as traffic
from {{ ref('rule_deals') }}
