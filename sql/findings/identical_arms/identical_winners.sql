-- When one large arm is dealt into several, how good does the best of them look?
-- One row a large arm, replicate and arm count. Large is 6,000 units or, in a history where few arms
-- reach that, the larger half.
--
-- @kind view
{% import 'deals.jinja' as deals %}
{# One shuffle serves every arm count: it is cut wherever any of them needs. 27,720 is divisible by 2 to 12. #}
{% set whole = 27720 %}
{% set marks = [] %}
{% for arms in range(2, 13) %}
{% set _ = marks.extend(range(whole // arms, whole + 1, whole // arms)) %}
{% endfor %}
{% set marks = marks | unique | sort %}
with thresholds as (
    select
        metric,
        if(
            count(distinct lineup) filter (where units >= 6000) >= {{ settings.min_experiments }},
            6000,
            greatest(least(median(units), 6000), 24)
        ) as large
    from {{ ref('whole_arms') }}
    group by metric
),

large_arms as materialized (
    select whole_arms.* from {{ ref('whole_arms') }} as whole_arms
    inner join thresholds using (metric)
    where units >= large and coalesce(variance, mean * (1 - mean)) > 0
),

shuffled as (
    select lineup, metric, direction, units, mean, variance, {{ deals.running('identical', whole, marks=marks) }} as all_totals
    from ({{ deals.replicated('large_arms', 15000) }})
),

cuts as (
    select arms, list_transform(generate_series(1, arms), lambda part: list_position({{ marks }}, part * {{ whole }} // arms)) as ends
    from (select unnest(generate_series(2, 12)) as arms)
),

parts as (
    select
        * exclude (all_totals, ends),
        list_transform(
            generate_series(1, arms),
            lambda part: (all_totals[ends[part]] - coalesce(all_totals[ends[part - 1]], 0))
            / (units_in(units, part, arms) - units_in(units, part - 1, arms))
        ) as means,
        -- The parts are alike, so the first of any that tie is as good as a random one.
        best_position(means, direction, cast(0 as ubigint)) as best
    from shuffled
    cross join cuts
)

select
    lineup, metric, arms,
    units_in(units, best, arms) - units_in(units, best - 1, arms) as best_units,
    mean_of_rest(units, mean, best_units, means[best]) as rest_mean,
    direction * (means[best] - rest_mean)
    / gap_error(best_units, means[best], variance, units - best_units, rest_mean, variance) as z,
    if(variance is null, direction * likelihood_z(best_units, means[best], units - best_units, rest_mean), z) as tail_z,
    direction * safe_divide(means[best] - mean, abs(mean)) as lift
from parts
