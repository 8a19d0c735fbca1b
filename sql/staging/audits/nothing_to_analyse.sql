-- Is there no experiment with two arms to compare?
-- One row if so.
--
-- @kind audit
select
    coalesce(
        format(
            'No experiment can be analysed: {} has {}. Check the columns that give the experiment and the arm.',
            min(experiment), arg_min(reason, experiment)
        ),
        'The input has no rows of data.'
    ) as message
from {{ ref('screened_experiments') }}
having count(reason) = count(*)
union all
select
    'Each arm has one row, but no column counts its units. Name that column with --column units=NAME.' as message
from {{ ref('recorded_arms') }}
cross join {{ ref('input_traits') }}
where is_from_units and not has_unit_ids
having max(row_count) = 1 and count(*) > 1
