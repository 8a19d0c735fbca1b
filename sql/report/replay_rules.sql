-- Against which bounds does the replay draw an experiment's z-path?
-- One row per rule.
--
-- @internal
--
-- bounds: its two-sided critical value at each of ten equal looks; NULL where it can't stop
with looks as (
    select rules.rule, rules.place, 10 as looks, unnest(generate_series(1, 10)) as look
    from (values ('peek_every_look', 1), ('pocock', 2), ('obrien_fleming', 3)) as rules (rule, place)
)

select rule, list(bound order by look) as bounds
from looks
left join {{ ref('stopping_bounds') }} using (rule, looks, look)
group by rule, place
order by place
