-- Is an arm, or a segment, the sum of the others beside it? `label` says which is asked about.
-- One row per experiment and value of the label.
{% set other = 'segment' if label == 'arm' else 'arm' %}
with cells as (
    select distinct
        experiment, metric, instant, arm, segment, units, units * mean as total,
        list_contains(cast({{ left_out | literal }} as varchar[][]), [experiment, arm]) as is_left_out
    from summary_rows
    where units > 0 and mean is not null
),

compared as (
    select
        *,
        count(*) over cell as siblings,
{# A total may or may not include the arms that are left out. #}
{% for rows in ['true', 'not is_left_out'] %}
        {{ 'or' if not loop.first }} (
            2 * units = sum(units) filter (where {{ rows }}) over cell
            and abs(2 * total - sum(total) filter (where {{ rows }}) over cell) <= 2e-3 * abs(total)
        )
{% endfor %}
        as is_sum
    from cells
    window cell as (partition by experiment, metric, instant, {{ other }})
),

by_arm as (
    select
        experiment, {{ label }} as label, arm,
        max(siblings) as most_siblings,
        bool_and(is_sum or siblings = 1) as is_always_sum,
        sum(units) as all_units,
        sum(total) as all_total
    from compared
    group by all
)

select
    experiment,
    label,
    bool_and(is_always_sum) and max(most_siblings) > if(label is null, 1, 2) as is_sum,
    list(all_units order by arm) as units,
    sum(all_total) as total
from by_arm
group by experiment, label
order by experiment, label
