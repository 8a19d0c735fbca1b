-- Is the split between arms the same in every period?
-- One row an experiment with units in two periods or more.
--
-- @kind scratch
{% import 'checks.jinja' as checks %}
select experiment, p_value, p_value < assignment_level() as is_changed
from ({{ checks.uneven_split(ref('period_counts'), 'day') }})
