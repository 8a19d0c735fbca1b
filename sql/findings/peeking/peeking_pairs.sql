-- On pairs of real arms, watched at ten looks through half their traffic, what does each rule declare,
-- and does the other half agree?
-- One row per metric and rule. What follows a declaration is NULL where under ten experiments made one.
--
-- @kind finding
-- @needs history
select * exclude (sweep_width)
from {{ ref('pair_outcomes') }}
where sweep_width is null
order by metric, rule
