-- What did each rule ship in each experiment, and what did that gain on the held-out half?
-- One row per rule and trusted lineup, with means over its deals.
-- A rule is a file in rules/. It selects a row for each of `rule_deals` in which it ships: rule (its name), lineup,
-- replicate, position (of the arm that it ships) and traffic (the share of the selected half that it used).
--
-- @kind scratch
--
-- gain: the held-out lift of what it shipped, which is zero when it shipped nothing
-- losers: the chance, given all the traffic, that it shipped an arm that is truly worse
-- advantage: its gain less that of the usual rule, p < alpha
with given as materialized (
{% for rules in models_in('decisions/rules') %}
    select rule, lineup, replicate, position, traffic from {{ ref(rules.name) }}
    {{ 'union all' if not loop.last }}
{% endfor %}
),

rules as (
    select distinct rule, metric from given
    inner join {{ ref('trusted_lineups') }} using (lineup)
),

choices as (
    select rule, lineup, replicate, given.position, coalesce(traffic, 1) as traffic
    from {{ ref('rule_deals') }}
    inner join rules using (metric)
    left join given using (rule, lineup, replicate)
),

arm_gains as (
    select
        lineup, replicate, scored_arms.position, prob_worse,
        direction * (held_out_estimate - held_out_baseline) / yardstick as gain
    from {{ ref('scored_arms') }}
    inner join {{ ref('arm_posteriors') }} using (lineup, position)
    inner join {{ ref('judged_deals') }} using (lineup, replicate)
    semi join {{ ref('rule_deals') }} using (lineup, replicate)
),

outcomes as materialized (
    select
        rule, lineup,
        mean_of(traffic) as traffic,
        count(position) / count(*) as ships,
        coalesce(total(gain), 0) / count(*) as gain,
        coalesce(total(prob_worse), 0) / count(*) as losers,
        count(*) filter (where arm_gains.gain < 0) / count(*) as held_out_losses
    from choices
    left join arm_gains using (lineup, replicate, position)
    group by rule, lineup
)

select metric, fold, outcomes.*, outcomes.gain - usual.gain as advantage
from outcomes
inner join outcomes as usual using (lineup)
inner join {{ ref('trusted_lineups') }} using (lineup)
where usual.rule = 'p < {{ settings.alpha }}'
