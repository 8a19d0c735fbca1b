-- Does the input have a row for each unit or event?
--
-- @kind need
select 'it needs a row for each unit or event' as reason
from {{ ref('input_traits') }}
where not has_unit_rows
