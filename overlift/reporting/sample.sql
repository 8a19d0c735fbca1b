-- One experiment, shuffled into ten looks: the first five pick the winner, and the last five score it.
-- `lineup` is its row of replay_lineups. A part's effects are those of macros/effects.jinja.
{% import 'deals.jinja' as deals %}
{% import 'effects.jinja' as effects %}
with shuffled as (
    select
        *,
        list_sum(units) as total_units,
        list_dot_product(units, list_transform(variances, lambda it: coalesce(it, 0))) / total_units as average_variance,
        list_transform(
            generate_series(1, len(arms)),
            lambda place: {{ deals.running('sample', 10, 'keys[place]', 'units[place]', 'means[place]', 'variances[place]') }}
        ) as totals
    from (
        select *, 1 as replicate, list_transform(arms, lambda arm: draw_key({{ settings.seed }}, experiment, metric, arm)) as keys
        from lineup
    )
),

-- "Selected" is all the traffic up to a look, and "held out" the rest.
looks as (
    select
        *,
        list_transform(units, lambda whole: units_in(whole, look, 10)) as selected_units,
        list_transform(units, lambda whole: whole - units_in(whole, look, 10)) as held_out_units,
        list_sum(selected_units) as selected_total_units,
        list_sum(held_out_units) as held_out_total_units,
        list_transform(places, lambda place: totals[place][look] / greatest(selected_units[place], 1)) as selected_means,
        list_transform(places, lambda place: (totals[place][10] - totals[place][look]) / greatest(held_out_units[place], 1))
            as held_out_means
    from (select *, generate_series(1, len(arms)) as places, unnest(generate_series(1, 10)) as look from shuffled)
),

placed as (
    select *, unnest(places) as position from looks
),

halves as (
    from ({{ deals.scored('(from placed where look = 5)') }})
),

winner as (
    select position
    from halves
    where position > cast(has_control as integer)
    order by selected_difference desc, keys[position] asc
    limit 1
),

-- There is no z until every arm has a unit.
path as (
    select look, selected_z as z
    from ({{ effects.effect('(from placed semi join winner using (position) where list_min(selected_units) > 0)', 'selected_') }})
)

select
    (
        select list(
            {
                'arm': arms[position], 'details': details[position],
                {% for part in ['selected', 'held_out'] %}
                '{{ part }}': {
                    'units': cast({{ part }}_arm_units as bigint), 'mean': {{ part }}_arm_mean,
                    'difference': {{ part }}_difference, 'lift': {{ part }}_lift, 'z': {{ part }}_z
                },
                {% endfor %}
            }
            order by position
        )
        from halves
    ) as arms,
    arms[position] as winner,
    coalesce(selected_z > significant_z, false) as is_significant,
    selected_lift as apparent_lift,
    held_out_lift,
    (select list(z order by look) from looks left join path using (look)) as z_path,
    (
        select list({'rule': rule, 'bounds': bounds, 'stops_at_look': (select min(look) from path where abs(z) > bounds[look])} order by rule)
        from rules
    ) as rules
from halves
semi join winner using (position)
