-- Does a row lack a time where the rest of its experiment has one? It may be a total, which would count twice.
-- One row per such row.
--
-- @kind audit
with timed as (
    select experiment, metric from {{ ref('summary_rows') }}
    where instant is not null
)

select
    format(
        '{}, row {}: the time is empty, but other rows of experiment {} have one. Fill it in, or delete the row.',
        file, row, experiment
    ) as message
from {{ ref('summary_rows') }}
semi join timed using (experiment, metric)
where instant is null and row_count > 0
order by file, row
