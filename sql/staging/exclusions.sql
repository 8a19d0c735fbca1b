-- Which rows of input were left out, and what else had to be decided in reading them?
-- One row per experiment, reason and detail. No row of input is counted twice.
--
-- reason: why, in a few words
-- row_count: rows of input left out; 0 for a note on rows that were kept
-- detail: the particulars
with kept as (
    select experiment from {{ ref('screened_experiments') }} where reason is null
),

{% if settings.time_kind == 'cumulative' %}
steps as (
    select *, lag(units) over (partition by experiment, metric, arm, segment order by day) as earlier
    from {{ ref('observations') }}
),
{% endif %}

notes as (
    select experiment, 'repeated row' as reason, sum(repeats) as row_count, 'Counted once.' as detail
    from {{ ref('summaries') }}
    where repeats > 0
    group by experiment
    union all
    select experiment, reason, row_count, detail from {{ ref('input_notes') }}
    union all
    select experiment, reason, row_count, format('Units left out: {:,}.', cast(units as bigint))
    from {{ ref('uncounted_units') }}
    union all
    select experiment, 'similar names', 0, format('Kept as separate arms: {}.', string_agg(arm, ' and ' order by arm))
    from {{ ref('recorded_arms') }}
    group by experiment, loose_name(arm)
    having count(arm) > 1
    union all
    select experiment, 'empty values', 0, format(
        '{} is empty for {:,} units, which {}.', metric, cast(sum(empty_units) as bigint),
        case
{% for name, metric in settings.metrics.items() if metric.empty == 'skip' %}
            when metric = {{ name | literal }} then 'are left out of it'
{% endfor %}
            when true then 'count as 0'
        end
    )
    from {{ ref('summaries') }}
    where empty_units > 0
    group by experiment, metric
{% if settings.time_kind == 'cumulative' %}
    union all
    select distinct experiment, 'cumulative count falls', 0, format(
        'In {}, arm {} falls from {:,} to {:,} units at {}. The experiment is kept.',
        experiment, arm, earlier, units, time
    )
    from steps
    where units < earlier
    union all
    select experiment, 'earlier snapshot used', 0, format(
        'Metric {} is read at day {:g}: later snapshots lack an arm or a variance.', metric, chosen_day
    )
    from {{ ref('chosen_times') }}
    where chosen_day < last_day
{% elif settings.time_kind == 'activity' %}
    union all
    select experiment, 'one period used', 0, format(
        'Metric {} is read at day {:g}, its busiest: units recur, so periods do not add up.', metric, chosen_day
    )
    from {{ ref('chosen_times') }}
{% endif %}
)

select experiment, reason, cast(row_count as bigint) as row_count, detail
from notes
semi join kept using (experiment)
union all
select experiment, reason, cast(row_count as bigint) as row_count, format('Arms: {}.', arms) as detail
from {{ ref('screened_experiments') }}
where reason is not null
union all
select experiment, reason, cast(row_count as bigint) as row_count, detail from {{ ref('reader_notes') }}
order by experiment, reason, detail
