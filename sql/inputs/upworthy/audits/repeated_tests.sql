-- Is a test of the Upworthy archive in two files? Its rows have no key, so each arm would count twice.
-- One row if so.
--
-- @kind audit
select
    format(
        'Test {} is in both {} and {}. Name only one copy of each split.', experiment, min(file), max(file)
    ) as message
from {{ ref('summary_rows') }}
group by experiment
having min(file) != max(file)
order by experiment
limit 1
