-- Ship the best treatment where a two-sided z-test passes: at several levels, or corrected as the readout is.
-- One row per rule and deal.
--
-- @kind view
{% for level in [0.01, 0.05, 0.1, 0.2, settings.alpha] | unique %}
select
    'p < {{ level }}' as rule, lineup, replicate,
    if(selected_z > {{ normal_quantile(1 - level / 2) }}, position, null) as position,
    1 as traffic
from {{ ref('rule_deals') }}
union all
{% endfor %}
select
    'Corrected for arms' as rule, lineup, replicate,
    if(if(has_control, is_significant, selected_z > critical_z), position, null) as position,
    1 as traffic
from {{ ref('rule_deals') }}
