-- What does peeking cost? Each arm is dealt into two pseudo-arms, so every declared difference is false.
-- One row per metric, rule and number of equally spaced looks. For a metric that is a mean, the deals
-- only restate normal theory: see corpus.is_dealt_exactly.
--
-- @kind finding
-- @needs history
select * exclude (sweep_width)
from {{ ref('null_outcomes') }}
where sweep_width is null
order by metric, rule, looks
