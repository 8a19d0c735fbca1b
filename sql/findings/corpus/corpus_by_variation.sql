-- What differed between an experiment's arms?
-- One row for each of headline, image, both and neither.
--
-- @kind finding
-- @internal
--
-- experiments: the experiments in which that varied
select varied, count(*) as experiments
from {{ ref('experiments') }}
where varied is not null
group by varied
order by experiments desc, varied
