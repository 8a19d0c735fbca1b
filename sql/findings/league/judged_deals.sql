-- What did overlift promise for each deal's winner, and what did the held-out half deliver?
-- One row per deal in `scored_arms` that has a relative lift. Lifts are signed so that positive is better.
--
-- @kind scratch
--
-- yardstick: the baseline as estimated from the selected half. Held-out differences are taken over this, because
--   a mean of ratios to the held-out baseline is biased upwards at small counts. It is at least half the experiment's
--   average, or a half with no conversions would make any difference vast
-- held_out_lift: the winner's held-out difference over the yardstick
select
    lineup, replicate, metric, position, is_significant, selected_z, held_out_baseline, prob_better,
    greatest(abs(winner_posteriors.baseline), abs(average) / 2) as yardstick,
    lift * abs(winner_posteriors.baseline) / yardstick as promised_lift,
    selected_difference / yardstick as apparent_lift,
    held_out_difference / yardstick as held_out_lift
from {{ ref('winners') }}
inner join {{ ref('winner_posteriors') }} using (lineup, replicate)
inner join {{ ref('lineups') }} using (lineup)
where estimator = 'overlift' and has_level
