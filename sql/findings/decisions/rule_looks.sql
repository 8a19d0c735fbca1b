-- Which treatment leads at each of five equal looks through the selection half, where it passes a single test?
-- One row a deal and look.
--
-- @kind scratch
--
-- position: the leader's place in the lineup's lists
-- z: of the leader against the control, or against the other arms
-- gap_error: the standard error behind z
{% import 'deals.jinja' as deals %}
{% import 'effects.jinja' as effects %}
with arms as (
    select
        lineup, replicate,
        unnest(keys) as key,
        unnest(selected_units) as units,
        unnest(selected_means) as mean,
        unnest(variances) as variance
    from {{ ref('rule_deals') }}
    where list_min(selected_units) >= 10
),

paths as (
    select lineup, replicate, list({{ deals.running('rules', 5) }}) as totals
    from arms
    group by lineup, replicate
),

looks as (
    select
        lineup, replicate, look, direction, has_control, has_lift, variances, units, total_units, average_variance,
        list_transform(selected_units, lambda whole: units_in(whole, look, 5)) as seen_units,
        list_sum(seen_units) as seen_total_units,
        list_transform(generate_series(1, len(totals)), lambda arm: totals[arm][look] / seen_units[arm]) as seen_means,
        cast(has_control as integer)
        + best_position(seen_means[1 + cast(has_control as integer):], direction, replicate + lineup) as position
    from paths
    inner join (select lineup, replicate, selected_units from {{ ref('rule_deals') }}) using (lineup, replicate)
    inner join {{ ref('lineups') }} using (lineup)
    cross join generate_series(1, 5) as steps (look)
)

select lineup, replicate, look, position, seen_z as z, gap_error({{ effects.pair('seen_') }}) as gap_error
from ({{ effects.effect('looks', 'seen_') }})
where seen_z > {{ deals.naive_z() }}
