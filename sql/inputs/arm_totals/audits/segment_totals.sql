-- Does one segment hold all the others, so that its units would count twice?
-- One row per experiment with such a segment.
--
-- @kind audit
with groups as (
    select
        experiment, segment, units,
        coalesce(lower(segment), '') in ('', 'all', 'total', 'overall', 'all users', 'everyone') as is_named_whole,
        count(*) over cell as segments,
        2 * units = sum(units) over cell as holds_units,
        abs(2 * units * mean - sum(units * mean) over cell) <= 1e-3 * abs(units * mean) as holds_outcomes
    from {{ ref('summaries') }}
    where {{ ('segment' in source.roles) | literal }}
    window cell as (partition by experiment, metric, arm, instant)
)

select
    format(
        'In experiment {}, the segment ''{}'' looks like the total of the others. Delete its rows.',
        experiment, coalesce(segment, '')
    ) as message
from groups
where segments > 1
group by experiment, segment, is_named_whole
having
    (is_named_whole and segment is not null)
    or bool_and(holds_units and (is_named_whole or (segments > 2 and holds_outcomes)))
order by message
