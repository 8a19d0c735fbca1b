-- Ship the best treatment where the history's prior expects it to gain, or makes it likely enough to.
-- One row per rule and deal.
--
-- @kind view
{% for chance in [80, 95] %}
select
    '{{ chance }}% chance of being better' as rule, lineup, replicate,
    if(prob_better > {{ chance / 100 }}, position, null) as position,
    1 as traffic
from {{ ref('rule_deals') }}
union all
{% endfor %}
select
    'Promised lift above zero' as rule, lineup, replicate,
    if(promised_lift > 0, position, null) as position,
    1 as traffic
from {{ ref('rule_deals') }}
