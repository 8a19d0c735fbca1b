-- Which fitted concentration is each lineup scored with?
-- One row per lineup of a history.
--
-- @kind view
select lineup, lineups.metric, direction, concentration
from {{ ref('lineups') }}
inner join {{ ref('shrinkage_fits') }} on lineups.metric = shrinkage_fits.metric and half = shrinkage_fits.fold
