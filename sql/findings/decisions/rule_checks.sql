-- The check that needs no prior: what does each rule gain on one half of the traffic, when it decides on the other?
-- One row per metric and rule, with the `split_` columns of `decision_rules`.
--
-- @kind scratch
with arm_gains as (
    select
        lineup, replicate, scored_arms.position,
        direction * (held_out_estimate - held_out_baseline) / yardstick as gain
    from {{ ref('scored_arms') }}
    inner join {{ ref('judged_deals') }} using (lineup, replicate)
    semi join {{ ref('rule_deals') }} using (lineup, replicate)
),

outcomes as materialized (
    select
        metric, rule, lineup,
        count(position) / count(*) as ships,
        coalesce(total(gain), 0) / count(*) as gain,
        count(*) filter (where arm_gains.gain < 0) / count(*) as losses
    from {{ ref('rule_choices') }}
    left join arm_gains using (lineup, replicate, position)
    where replicate > 0
    group by metric, rule, lineup
)

select
    metric, own.rule,
    safe_divide(total(own.losses), total(own.ships)) as held_out_loss_share,
    {{ intervals.ratio('split_gain', 'own.gain', '1') }},
    {{ intervals.ratio('split_advantage', 'own.gain - usual.gain', '1') }}
from outcomes as own
inner join outcomes as usual using (metric, lineup)
where usual.rule = 'p < {{ settings.alpha }}'
group by metric, own.rule
