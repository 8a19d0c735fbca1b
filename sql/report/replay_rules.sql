-- Against which bounds does the replay draw an experiment's z-path?
-- One row per rule.
--
-- @internal
--
-- bounds: its two-sided critical value at each of ten equal looks; NULL where it can't stop
select rule, list(bound order by look) as bounds
from unnest(['peek_every_look', 'pocock', 'obrien_fleming']) with ordinality as rules (rule, place)
cross join (select 10 as looks, unnest(generate_series(1, 10)) as look)
left join {{ ref('stopping_bounds') }} using (rule, looks, look)
group by rule, place
order by place
