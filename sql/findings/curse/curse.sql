-- The winner's curse: how much of a winner's lift is still there on traffic that did not pick it?
-- One row a metric, selection share, slice and level. A decision is one experiment in one replicate.
-- Lifts are against the control, or else the experiment's average, and positive is better.
--
-- @kind finding
-- @needs history
--
-- selection_share: the share of each arm's units that picked the winner
-- slice: all winners, the significant ones, or all of them by arms, varied or kind (at share 0.5)
-- level: the arm count, what varied, or the kind; NULL for all and significant
-- experiments: the experiments behind the row; one whose baseline is too near zero for a lift is left out
-- decisions: the winners picked
-- apparent_lift: the median lift of the winner on the part that picked it
-- held_out_lift: the median lift of the same winners on the other part
-- share_lost: one less held_out_lift over apparent_lift; NULL unless apparent_lift is clearly positive
-- pooled_apparent_lift: apparent_lift as a ratio of sums, which large rates and lifts weigh more in
-- pooled_held_out_lift: held_out_lift as a ratio of sums
-- significant_share: the share of decisions that were significant on the selection part
-- wins_again: the share of winners that are also the best arm of the held-out part
-- wins_again_by_chance: what wins_again would be if all arms were alike
-- note: why the figures are NULL
{% import 'intervals.jinja' as intervals %}
{% set lifts = ['apparent', 'held_out'] %}
with deciles as materialized (
    select
        metric, selection_share, slice, level,
        row_number() over () as cell,
        {% for lift in lifts %}
        quantile_cont({{ lift }}, [0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9]) as {{ lift }}_deciles,
        {% endfor %}
    from (
        select metric, selection_share, slice, level, unnest(apparent_lifts) as apparent, unnest(held_out_lifts) as held_out
        from {{ ref('curse_slices') }}
    )
    group by metric, selection_share, slice, level
),

by_experiment as (
    select
        cell,
        sum(decisions) as picks,
        sum(decisions * cast(is_significant as integer)) as significant_picks,
        sum(repeat_wins) as repeats,
        sum(decisions / arm_count) as chance_repeats,
        {% for lift in lifts %}
        sum({{ lift }}_total) as {{ lift }}_sum,
        sum({{ lift }}_base) as {{ lift }}_base_sum,
        sum(excess_over({{ lift }}_lifts, {{ lift }}_median)) as {{ lift }}_excess,
        {% endfor %}
    from {{ ref('curse_slices') }} as slices
    inner join (
        select * exclude (apparent_deciles, held_out_deciles),
            apparent_deciles[5] as apparent_median, held_out_deciles[5] as held_out_median
        from deciles
    ) as medians
        on slices.metric = medians.metric and slices.selection_share = medians.selection_share
        and slices.slice = medians.slice and slices.level is not distinct from medians.level
    group by cell, lineup
),

totals as (
    select
        cell,
        count(*) as experiments,
        cast(sum(picks) as bigint) as decisions,
        -- Woodruff's interval: how far the share of decisions under the median could be from a half.
        {% for lift in lifts %}
        t_95(count(*) - 1) * clustered_error({{ lift }}_excess, picks) as {{ lift }}_reach,
        {{ intervals.ratio('pooled_' ~ lift ~ '_lift', lift ~ '_sum', lift ~ '_base_sum') }},
        {% endfor %}
        coalesce(
            safe_divide(sum(apparent_excess * held_out_excess), sqrt(sum(apparent_excess ** 2) * sum(held_out_excess ** 2))),
            0
        ) as correlation,
        {{ intervals.share('significant_share', 'significant_picks', 'picks') }},
        {{ intervals.share('wins_again', 'repeats', 'picks') }},
        sum(chance_repeats) / sum(picks) as wins_again_by_chance
    from by_experiment
    group by cell
),

figures as (
    select
        cell,
        {% for lift in lifts %}
        {{ lift }}_deciles[5] as {{ lift }}_lift,
        between_deciles({{ lift }}_deciles, 0.5 - {{ lift }}_reach) as {{ lift }}_lift_low,
        between_deciles({{ lift }}_deciles, 0.5 + {{ lift }}_reach) as {{ lift }}_lift_high,
        {% endfor %}
        if(apparent_lift_low > 0, 1 - held_out_lift / apparent_lift, null) as share_lost,
        {% for end, side in [('low', 1), ('high', -1)] %}
        if(apparent_lift_low > 0, 1, null) - ratio_limit(
            held_out_lift, (held_out_lift_high - held_out_lift_low) / 2,
            apparent_lift, (apparent_lift_high - apparent_lift_low) / 2, correlation, {{ side }}
        ) as share_lost_{{ end }},
        {% endfor %}
        totals.* exclude (cell, experiments, decisions, apparent_reach, held_out_reach, correlation)
    from deciles
    inner join totals using (cell)
    where experiments >= fewest_experiments()
)

select
    metric, selection_share, slice, level, experiments, decisions,
    figures.* exclude (cell),
    case
        when figures.cell is null then format('Under {} experiments: too few to say.', fewest_experiments())
        when share_lost is null then 'The apparent lift is not clearly positive, so no share of it is lost.'
    end as note
from deciles
inner join totals using (cell)
left join figures using (cell)
order by metric, selection_share, slice, try_cast(level as integer), level
