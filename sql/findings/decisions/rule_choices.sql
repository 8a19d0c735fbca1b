-- What does each rule ship?
-- One row per rule and row of `rule_deals`.
-- A rule is a file in rules/. It selects a row for each of `rule_deals` in which it ships: rule (its name), lineup,
-- replicate, position (of the arm that it ships) and traffic (the share of the traffic before it that it used).
--
-- @kind scratch
--
-- position: NULL where it ships nothing
-- knows_more: the rule says that it goes by something that the prior does not know, so only the split can score it
with given as materialized (
    select cast(null as boolean) as knows_more
    where false
{% for rules in models_in('decisions/rules') %}
    union all by name
    select columns('^(rule|lineup|replicate|position|traffic|knows_more)$') from {{ ref(rules.name) }}
{% endfor %}
),

rules as (
    select rule, metric, bool_or(given.knows_more) is true as knows_more from given
    inner join {{ ref('trusted_lineups') }} using (lineup)
    group by rule, metric
)

select metric, rule, lineup, replicate, given.position, coalesce(traffic, 1) as traffic, rules.knows_more
from {{ ref('rule_deals') }}
inner join rules using (metric)
left join given using (rule, lineup, replicate)
