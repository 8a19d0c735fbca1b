-- Which values of two columns occur together?
-- One row per such pair.
select distinct trim(cast(c{{ one }} as varchar)) as one, trim(cast(c{{ other }} as varchar)) as other
from raw_{{ part.name }}
order by one, other
