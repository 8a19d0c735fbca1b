-- The winner's curse: how much of a winner's lift is still there on traffic that did not pick it?
-- One row per metric, selection share, slice and level. A decision is one experiment in one replicate.
-- Lifts are against the control, or else the experiment's average, and positive is better.
--
-- @kind finding
-- @needs history
--
-- selection_share: the share of each arm's units that picked the winner
-- slice: all winners, the significant ones, or all of them by arms, varied or kind (at share 0.5)
-- level: the arm count, what varied, or the kind; NULL for all and significant
-- experiments: those with a decision in the row, which for significant winners is more than in any one deal.
--   One whose baseline is too near zero for a lift is left out
-- decisions: the winners picked
-- apparent_lift: the median lift of the winner on the part that picked it
-- held_out_lift: the median lift of the same winners on the other part
-- share_lost: one less held_out_lift over apparent_lift; NULL unless apparent_lift is clearly positive
-- pooled_apparent_lift: apparent_lift as a ratio of sums, which large rates and lifts weigh more in
-- pooled_held_out_lift: held_out_lift as a ratio of sums
-- significant_share: the share of decisions that were significant on the selected part
-- wins_again: the share of winners that are also the best arm of the held-out part
-- wins_again_by_chance: what wins_again would be if all arms were alike
-- note: why the figures are NULL
with described as (
    select lineup, metric, history_lineups.arms, varied, experiments.kind
    from {{ ref('history_lineups') }}
    inner join {{ ref('experiments') }} using (experiment)
    where has_level
),

levels as (
    select
        lineup, metric, arms,
        unnest(['all', 'significant', 'arms', 'varied', 'kind']) as slice,
        unnest([null, null, cast(arms as varchar), varied, kind]) as level
    from described
),

slices as (
    select * from levels
    cross join (values (0.3), (0.5), (0.7)) as shares (selection_share)
    where slice in ('all', 'significant') or (level is not null and selection_share = 0.5)
),

{{ curse.curses(ref('winner_lifts'), 'slices') }}

select * from curses
order by metric, selection_share, slice, try_cast(level as integer), level
