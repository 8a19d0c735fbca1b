-- What did overlift promise for each deal's winner, and what did the held-out half deliver?
-- One row a lineup and replicate that has a relative lift. Lifts are signed so that positive is better.
--
-- @kind scratch
--
-- yardstick: the baseline as estimated from the selection half. Held-out differences are taken over this, because
--   a mean of ratios to the held-out baseline is biased upwards at small counts. It is at least half the experiment's
--   average, or a half with no conversions would make any difference vast
-- held_out_lift: the winner's held-out difference over the yardstick
select
    deals.*, prob_better,
    greatest(abs(baseline), abs(average) / 2) as yardstick,
    lift * abs(baseline) / yardstick as promised_lift,
    direction * (selected_means[deals.position] - selected_baseline) / yardstick as apparent_lift,
    direction * (held_out_means[deals.position] - held_out_baseline) / yardstick as held_out_lift
from {{ ref('scored_deals') }} as deals
inner join (from {{ ref('winner_posteriors') }} where estimator = 'overlift') using (lineup, replicate)
where has_lift
