-- On which deals are decision rules back-tested? A rule may read only the selected_ columns.
-- One row a trusted lineup and replicate, as in `judged_deals`: as many replicates as give the largest metric 20,000.
--
-- @kind scratch
{% import 'priors.jinja' as priors %}
select deals.*, experiment, arms, keys, critical_z
from {{ ref('judged_deals') }} as deals
inner join {{ ref('trusted_lineups') }} using (lineup)
where replicate <= {{ priors.replicates(ref('trusted_lineups'), 20000) }}
