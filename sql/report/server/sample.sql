-- What does `/sample` reply? An experiment is shuffled into ten looks. The first five pick the winner, and the last
-- five score it.
-- One row.
--
-- @kind scratch
with halves as (
    select * from {{ ref('replayed_effects') }}
    where look = 5
),

winner as (
    select position, arm, {{ effects.is_significant() }} as is_significant
    from halves
    where part = 'selected' and not is_control
    order by standing(difference, key, position, 1) desc
    limit 1
),

by_arm as (
    select
        position, arm, details,
{% for part in ['selected', 'held_out'] %}
        any_value(struct_pack(units := cast(units as bigint), mean := estimate, difference, lift, z))
        filter (where part = '{{ part }}') as {{ part }},
{% endfor %}
    from halves
    group by position, arm, details
),

known_looks as (
    select look, z from {{ ref('replayed_effects') }}
    semi join winner using (position)
    where part = 'selected'
),

path as (
    select look, z from generate_series(1, 10) as looks (look)
    left join known_looks using (look)
),

stops as (
    select rule, bounds, min(look) filter (where abs(z) > bounds[look]) as stops_at_look
    from {{ ref('replay_rules') }}
    cross join path
    group by rule, bounds
)

select
    (select list(struct_pack(arm, details, selected, held_out) order by position) from by_arm) as arms,
    winner.arm as winner,
    is_significant,
    selected.lift as apparent_lift,
    held_out.lift as held_out_lift,
    (select list(z order by look) from path) as z_path,
    (select list(struct_pack(rule, bounds, stops_at_look) order by rule) from stops) as rules
from winner
inner join by_arm using (position)
