-- What did each rule ship in each experiment, and what did that gain on the held-out half?
-- One row a rule and trusted lineup, with means over its deals.
-- A rule is a file in rules/. It selects a row for each of `rule_deals` in which it ships: rule (its name), lineup,
-- replicate, position (of the arm that it ships) and traffic (the share of the selection half that it used).
--
-- @kind scratch
--
-- gain: the held-out lift of what it shipped, which is zero when it shipped nothing
-- losers: the chance, given all the traffic, that it shipped an arm that is truly worse
-- advantage: its gain less that of the usual rule, p < alpha
with given as materialized (
    {% for rules in refs_in('decisions/rules') %}
    select rule, lineup, replicate, position, traffic from {{ rules }}
    {{ 'union all' if not loop.last }}
    {% endfor %}
),

choices as (
    select rule, lineup, replicate, given.position, coalesce(traffic, 1) as traffic
    from {{ ref('rule_deals') }}
    inner join (select distinct rule, metric from given inner join {{ ref('trusted_lineups') }} using (lineup)) using (metric)
    left join given using (rule, lineup, replicate)
),

arm_gains as (
    select
        lineup, replicate,
        unnest(generate_series(1, len(held_out_means))) as position,
        direction * (unnest(held_out_means) - held_out_baseline) / yardstick as gain
    from {{ ref('judged_deals') }}
    semi join {{ ref('rule_deals') }} using (lineup, replicate)
),

outcomes as materialized (
    select
        rule, lineup,
        avg(traffic) as traffic,
        count(position) / count(*) as ships,
        avg(coalesce(gain, 0)) as gain,
        avg(coalesce(prob_worse, 0)) as losers,
        count(*) filter (where gain < 0) / count(*) as held_out_losses
    from choices
    left join arm_gains using (lineup, replicate, position)
    left join (select lineup, position, prob_worse from {{ ref('arm_posteriors') }}) using (lineup, position)
    group by rule, lineup
)

select metric, fold, outcomes.*, gain - usual_gain as advantage
from outcomes
inner join (select lineup, gain as usual_gain from outcomes where rule = 'p < {{ settings.alpha }}') using (lineup)
inner join {{ ref('trusted_lineups') }} using (lineup)
