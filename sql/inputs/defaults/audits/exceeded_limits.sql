-- Is the input past a limit? That is most often a column in the wrong role.
-- One row per limit passed.
--
-- @kind audit
{% set limits = source.limits %}
with sizes as (
    select experiment, 'arms' as things, count(arm) as found, {{ limits.ARMS }} as most
    from {{ ref('recorded_arms') }}
    group by experiment
{% for role, column, things, most in [
    ('time', 'instant', 'times', limits.LOOKS), ('segment', 'segment', 'segments', limits.SEGMENTS)
] if role in source.roles %}
    union all
    select experiment, '{{ things }}', count(distinct {{ column }}), {{ most }}
    from {{ ref('summaries') }}
    group by experiment
{% endfor %}
{% if 'metric' in source.roles %}
    union all
    select null, 'metrics', count(distinct metric), {{ limits.METRICS }}
    from {{ ref('summaries') }}
{% endif %}
)

select
    format(
        '{} has {:,} {}; the limit is {:,}. Check that the right column gives them, or name it with --column.',
        coalesce('Experiment ' || experiment, 'The input'), found, things, most
    ) as message
from sizes
where found > most
order by message
