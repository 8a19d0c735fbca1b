-- Does one segment hold all the others, so that its units would count twice?
-- One row an experiment with such a segment.
--
-- @kind audit
{% if 'segment' in source.roles and not source.is_from_units %}
with groups as (
    select
        experiment,
        coalesce(lower(segment), '') in ('', 'all', 'total', 'overall', 'all users', 'everyone') as is_whole,
        metric, arm, instant, segment, units
    from {{ ref('summaries') }}
),

suspects as (
    select
        experiment,
        min(segment) filter (where is_whole) as segment,
        max(units) filter (where is_whole) as whole,
        sum(units) filter (where not is_whole) as others
    from groups
    group by experiment, metric, arm, instant
)

select
    format(
        'In experiment {}, the segment ''{}'' looks like the total of the others. Delete its rows, or rename it.',
        experiment, coalesce(segment, '')
    ) as message
from suspects
where others > 0 and whole is not null
group by experiment, segment
having segment is not null or bool_and(whole = others)
order by message
{% else %}
select '' as message
where false
{% endif %}
