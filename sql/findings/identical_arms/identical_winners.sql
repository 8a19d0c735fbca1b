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

shuffled as materialized (
    select lineup, metric, direction, units, mean, variance, {{ deals.running('identical', whole, marks=marks) }} as totals
    from ({{ deals.replicated('large_arms', 15000) }})
),

parts as (
    {% for arms in range(2, 13) %}
    {% set ends = range(whole // arms, whole + 1, whole // arms) | list %}
    select
        * exclude (totals),
        {{ arms }} as arms,
        [
            {% for end in ends %}
            (totals[{{ marks.index(end) + 1 }}] - {{ 0 if loop.first else 'totals[%d]' % (marks.index(loop.previtem) + 1) }})
            / (units_in(units, {{ loop.index }}, {{ arms }}) - units_in(units, {{ loop.index0 }}, {{ arms }})),
            {% endfor %}
        ] as means
    from shuffled
    {{ 'union all' if not loop.last }}
    {% endfor %}
),

winners as (
    select
        *,
        -- The parts are alike, so the first of any that tie is as good as a random one.
        list_position(means, best_of(means, direction)) as best,
        means[best] as best_mean,
        units_in(units, best, arms) - units_in(units, best - 1, arms) as best_units
    from parts
),

compared as (
    select *, units - best_units as rest_units, mean_of_rest(units, mean, best_units, best_mean) as rest_mean
    from winners
)

select
    lineup, metric, arms,
    direction * (best_mean - rest_mean) / gap_error(best_units, best_mean, variance, rest_units, rest_mean, variance) as z,
    if(variance is null, direction * likelihood_z(best_units, best_mean, rest_units, rest_mean), z) as tail_z,
    direction * safe_divide(best_mean - mean, abs(mean)) as lift
from compared
