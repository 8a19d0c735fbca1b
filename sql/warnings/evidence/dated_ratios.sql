-- When did each experiment start, and did its sample ratio fail?
-- One row per experiment that has a date and a testable ratio.
--
-- @kind view
select experiment, started, in_bad_window, cast(verdict = 'fail' as integer) as failures
from {{ ref('check_sample_ratio') }}
inner join {{ ref('experiments') }} using (experiment)
where started is not null and p_value is not null
