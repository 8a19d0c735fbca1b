-- Against which bounds does the replay draw an experiment's z-path?
-- One row a rule.
--
-- bounds: its two-sided critical value at each of ten equal looks; NULL where it can't stop
select rule, list(bound order by look) as bounds
from (values ('peek_every_look', 1), ('pocock', 2), ('obrien_fleming', 3)) as rules (rule, place)
cross join (select unnest(generate_series(1, 10)) as look, 10 as looks)
left join {{ ref('stopping_bounds') }} using (rule, looks, look)
group by rule, place
order by place
