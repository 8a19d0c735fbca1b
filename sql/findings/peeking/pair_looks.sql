-- How does a pair of real arms look at ten looks through its selected half, and on its held-out half?
-- One row per pair and look, with both arms so far.
--
-- @kind view
--
-- step: the look, from 1
-- held_out_gap: the first arm's estimate less the second's, on the held-out half
{% set sides = {'own': '', 'other': 'other_'} %}
-- Each arm is shuffled into twenty stretches. Its totals are those after each of the first ten, and after the last.
with shuffled as (
    select
        dealt_pairs.lineup, path, own.family,
{% for arm, side in sides.items() %}
        {{ arm }}.units as {{ side }}whole,
        {{ arm }}.variance as {{ side }}variance,
        running_totals(
            {{ arm }}.key, 'pair', path, {{ arm }}.family, {{ arm }}.units, {{ arm }}.estimate, {{ arm }}.variance,
            [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 20]
        ) as {{ side }}totals,
{% endfor %}
    from {{ ref('dealt_pairs') }}
    inner join {{ ref('dealable_arms') }} as own using (lineup, position)
    inner join {{ ref('dealable_arms') }} as other
        on dealt_pairs.lineup = other.lineup and other_position = other.position
),

steps as (
    select
        lineup, path, family, whole, other_whole, variance, other_variance,
        (totals[11] - totals[10]) / (whole - units_in(whole, 10, 20))
        - (other_totals[11] - other_totals[10]) / (other_whole - units_in(other_whole, 10, 20)) as held_out_gap,
        unnest([1, 2, 3, 4, 5, 6, 7, 8, 9, 10]) as step,
        unnest(totals[1:10]) as so_far,
        unnest(other_totals[1:10]) as other_so_far
    from shuffled
)

select
    lineup, path, step, family, variance, other_variance, held_out_gap,
{% for side in sides.values() %}
    units_in({{ side }}whole, step, 20) as {{ side }}units,
    {{ side }}so_far / {{ side }}units as {{ side }}estimate,
{% endfor %}
from steps
