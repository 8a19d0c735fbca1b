-- The aggregate. A query can't refuse, so each row shows a bad value of the input, if it has any.
with faults as (select min(fault) as bad_value from checked)
select faults.bad_value, aggregated.*
from faults
left join aggregated_units as aggregated on true
{{ 'limit %d' % most_rows if most_rows }}
