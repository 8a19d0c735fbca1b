-- What does each rule ship in each experiment, on all its traffic, and what is that worth under the prior?
-- One row per rule and trusted lineup. The posterior is right whatever a rule, or the team, made of the same results.
--
-- @kind scratch
--
-- position: of the arm that it ships, or NULL
-- usual_position: the same for the usual rule, p < alpha
-- gain: the true lift to expect of what it ships, which is zero when it ships nothing
-- advantage: its gain less that of the usual rule
-- losers: the chance that it ships an arm that is truly worse
with outcomes as materialized (
    select
        metric, rule, lineup, position, traffic, knows_more,
        coalesce(lift, 0) as gain,
        coalesce(noisy_lift, 0) as noisy_gain,
        -- The interval also allows for lifts larger than the prior expects. Over a tiny baseline it has no bound.
        pow(greatest(high - lift, lift - low) / 1.96, 2) as interval_variance,
        coalesce(least(greatest(variance, interval_variance), 5 * variance), 0) as gain_variance,
        coalesce(prob_worse, 0) as losers
    from {{ ref('rule_choices') }}
    left join {{ ref('arm_posteriors') }} using (lineup, position)
    where replicate = 0
)

select
    outcomes.*, fold, draw,
    usual.position as usual_position,
    outcomes.gain - usual.gain as advantage,
    outcomes.noisy_gain - usual.noisy_gain as noisy_advantage,
    if(outcomes.position is distinct from usual.position, outcomes.gain_variance + usual.gain_variance, 0)
        as advantage_variance
from outcomes
inner join outcomes as usual using (lineup)
inner join {{ ref('trusted_lineups') }} using (lineup)
where usual.rule = 'p < {{ settings.alpha }}'
