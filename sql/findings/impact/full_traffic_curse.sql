-- How much of the winner's lift is lost when it is picked on all the traffic, which no split can measure?
-- One row per metric, slice and share of the traffic that picks the winner. The prediction re-runs the trusted
-- experiments under a prior that has seen only half of the traffic; at 50% and 70% real deals check it.
-- Lifts are ratios of sums, with each experiment scaled by its own average; positive is better.
--
-- @kind finding
-- @needs trusted_history
--
-- slice: all winners, or the significant ones
-- selection_share: 0.5, 0.7 or 1
-- predicted_apparent_lift: the winners' lift on the traffic that picked them, in the re-runs
-- predicted_real_lift: their lift on fresh traffic, in the re-runs
-- predicted_share_lost: one less the second over the first
-- apparent_lift: measured on real deals; NULL at full traffic
-- held_out_lift: measured on the rest of the traffic; NULL where there is none
-- share_lost: one less held_out_lift over apparent_lift
with sampled as (
    select lineup, metric, abs(average) as level from {{ ref('trusted_lineups') }}
    where has_level and draw <= {{ priors.most_experiments }}
),

{{ deals.needed('sampled', 20000) }},

all_winners as (
    select *, true as is_real from {{ ref('winner_lifts') }}
    where selection_share >= 0.5 and replicate <= (from needed)
    union all by name
    select *, false as is_real from {{ ref('imagined_winners') }}
),

by_experiment as (
    select
        metric, slice, is_real,
        cast(selection_share as double) as selection_share,
{% for part in ['selected', 'held_out'] %}
        total({{ part }}_difference) / level as {{ part }}_gain,
        total(abs({{ part }}_baseline)) / level as {{ part }}_base,
{% endfor %}
    from all_winners
    inner join sampled using (lineup)
    inner join (values ('all'), ('significant')) as slices (slice) on slice = 'all' or is_significant
    group by metric, slice, is_real, selection_share, lineup, level
),

summed as (
    select
        metric, slice, is_real, selection_share,
        safe_divide(total(selected_gain), total(selected_base)) as apparent_lift,
        {{ intervals.ratio('held_out_lift', 'held_out_gain', 'held_out_base') }},
        if(apparent_lift > 0, 1 - held_out_lift / apparent_lift, null) as share_lost
    from by_experiment
    group by metric, slice, is_real, selection_share
    having count(*) >= fewest_experiments()
)

select
    metric, slice, selection_share,
    predicted.apparent_lift as predicted_apparent_lift,
    predicted.held_out_lift as predicted_real_lift,
    predicted.share_lost as predicted_share_lost,
    measured.* exclude (metric, slice, is_real, selection_share)
from (from summed where not is_real) as predicted
left join (from summed where is_real) as measured using (metric, slice, selection_share)
order by metric, slice, selection_share
