-- Which rule for shipping gains the most? Each decides on half the traffic, and is scored on the other half.
-- One row per metric and rule, over the trusted experiments. Shipping nothing keeps the control, or the average arm.
--
-- @kind finding
-- @needs trusted_history
--
-- rule: its name
-- experiments: the experiments behind the row
-- ship_rate: the share of them in which it ships
-- gain: the real lift gained per experiment run; positive is better
-- advantage: gain, less that of the usual rule, p < alpha
-- lift_per_ship: the real lift of what it ships
-- loser_share: the share of what it ships that is truly worse, as estimated from all the traffic and the prior
-- held_out_loss_share: the share that does worse on the held-out half, whose own noise inflates it
-- traffic: the mean share of the selected half that it uses
select
    metric, rule,
    count(*) as experiments,
    mean_of(ships) as ship_rate,
    {{ intervals.ratio('gain', 'outcomes.gain', '1') }},
    {{ intervals.ratio('advantage', 'outcomes.advantage', '1') }},
    safe_divide(total(outcomes.gain), total(ships)) as lift_per_ship,
    safe_divide(total(losers), total(ships)) as loser_share,
    safe_divide(total(held_out_losses), total(ships)) as held_out_loss_share,
    mean_of(outcomes.traffic) as traffic
from {{ ref('rule_outcomes') }} as outcomes
group by metric, rule
having count(*) >= fewest_experiments()
order by metric, gain desc, ship_rate, rule
