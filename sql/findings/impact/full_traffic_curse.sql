-- How much of the winner's lift is lost when it is picked on all the traffic, which no split can measure?
-- One row a metric, slice and share of the traffic that picks the winner. The prediction re-runs the trusted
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
{% import 'deals.jinja' as deals %}
{% import 'intervals.jinja' as intervals %}
{% import 'priors.jinja' as priors %}
with recorded as materialized (
    select * from {{ ref('trusted_lineups') }}
    where has_level and draw <= 20000
),

imagined as materialized (
    select
        recorded.* replace (
            list_transform(keys, lambda key: xor(key, cast(replicate as ubigint))) as keys,
            list_transform(units, lambda it: it * size) as units,
            total_units * size as total_units,
            list_transform(
                generate_series(1, len(arms)),
                lambda arm: noisy_mean(direction * true_means[arm], units[arm] * size, variances[arm], noises[arm])
            ) as means
        ),
        size
    from recorded
    inner join {{ ref('imagined_arms') }} using (lineup)
    -- Half of an experiment of twice the size is all of its traffic.
    cross join (values (1), (2)) as sizes (size)
),

{% set replicates = priors.replicates('recorded', 20000) %}
winners as (
    {% for is_real, rows, share, size, count in [
        (true, 'recorded', 0.5, 1, replicates), (true, 'recorded', 0.7, 1, replicates),
        (false, '(from imagined where size = 1)', 0.5, 1, 1), (false, '(from imagined where size = 1)', 0.7, 1, 1),
        (false, '(from imagined where size = 2)', 0.5, 2, 1),
    ] %}
    select
        metric, lineup, is_significant,
        {{ is_real }} as is_real,
        cast({{ share * size }} as double) as selection_share,
        {% for part in ['selected', 'held_out'] %}
        {{ part }}_difference / abs(level) as {{ part }}_gain,
        abs({{ part }}_baseline / level) as {{ part }}_base,
        {% endfor %}
    from ({{ deals.winners('(select * rename (average as level) from ' ~ rows ~ ')', share, count) }})
    {{ 'union all' if not loop.last }}
    {% endfor %}
),

summed as materialized (
    select
        metric, slice, is_real, selection_share,
        safe_divide(sum(selected_gain), sum(selected_base)) as apparent_lift,
        {{ intervals.ratio('held_out_lift', 'held_out_gain', 'held_out_base') }},
        if(apparent_lift > 0, 1 - held_out_lift / apparent_lift, null) as share_lost
    from (
        select metric, slice, is_real, selection_share, sum(columns('_(gain|base)$'))
        from winners
        inner join (values ('all'), ('significant')) as slices (slice) on slice = 'all' or is_significant
        group by metric, slice, is_real, selection_share, lineup
    )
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
