-- Which flags should be read first?
-- One row per flag: for each check and verdict, the five with the strongest evidence. `trust_checks` has them all.
--
-- @kind finding
-- @internal
select check_name, verdict, experiment, p_value, detail
from {{ ref('trust_checks') }}
where verdict in ('warn', 'fail')
qualify row_number() over (partition by check_name, verdict order by p_value, experiment) <= 5
order by verdict, check_name, p_value, experiment
