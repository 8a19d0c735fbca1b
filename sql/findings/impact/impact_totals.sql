-- What had the shipped winners claimed and delivered by the end of each month, and in all?
-- One row per metric and month in which a winner's experiment started, and one with no month for all winners.
-- An interval adds the winners' own doubt to the prior's, which comes from refitting it without each fold.
--
-- @kind scratch
--
-- winners: the shipped winners so far
-- claimed_lift: their mean observed lift; positive is better
-- honest_lift: their mean lift under the history's prior
-- claimed_extra: the extra conversions, or extra total, had all of each experiment's units got its winner, as observed
-- honest_extra: the same under the prior
-- claimed_compound: the observed lifts compounded; NULL unless the metric is declared shared
-- honest_compound: the same under the prior
{% set measures = ['lift', 'extra', 'compound'] %}
with shipped as (
    select shipped_winners.*, lineup, position, direction, cast(date_trunc('month', started) as date) as start_month
    from {{ ref('shipped_winners') }}
    inner join {{ ref('effects') }} using (experiment, metric, arm)
),

their_arms as (
    select * from {{ ref('steady_arms') }}
    semi join shipped using (lineup)
),

refits as (
    select * rename (fold as left_out) from {{ ref('fold_priors') }}
),

{{ priors.under('posterior_chances', 'their_arms', 'refits', rivals='left_out') }},

by_month as (
    select
        shipped.metric, direction, left_out, start_month,
        count(*) as winners,
{% for name, lift in [('claimed', 'claimed_lift'), ('honest', 'honest_lift'), ('refitted', 'under_prior.lift')] %}
        total({{ lift }}) as {{ name }}_lift,
        total({{ lift }} * exposure) as {{ name }}_extra,
        total(ln(growth(direction, {{ lift }}))) as {{ name }}_compound,
{% endfor %}
        total(honest_variance) as variance_lift,
        total(honest_variance * pow(exposure, 2)) as variance_extra,
        total(honest_variance / pow(growth(direction, shipped.honest_lift), 2)) as variance_compound
    from under_prior
    inner join shipped using (lineup, position)
    group by shipped.metric, direction, left_out, start_month
),

months as (
    select distinct metric, unnest([start_month, null]) as month from by_month
),

so_far as (
    select
        metric, direction, left_out, month,
        sum(winners) as winners,
{% for name in ['claimed', 'honest', 'refitted', 'variance'] %}
{% for measure in measures %}
        total({{ name }}_{{ measure }}) as {{ name }}_{{ measure }},
{% endfor %}
{% endfor %}
    from by_month
    inner join months using (metric)
    where month is null or start_month <= month
    group by metric, direction, left_out, month
),

margins as (
    select
        metric, direction, month,
        any_value(columns('^(winners|claimed_|honest_)')),
{% for measure in measures %}
        sqrt(
            pow(1.96, 2) * any_value(variance_{{ measure }})
            + pow(t_95({{ priors.folds - 1 }}), 2) * {{ priors.folds - 1 }}
            * var_pop(refitted_{{ measure }} order by left_out)
        ) as margin_{{ measure }},
{% endfor %}
    from so_far
    group by metric, direction, month
)

select
    metric, month,
    cast(winners as bigint) as winners,
    {% for kind, end, side in [('claimed', '', 0), ('honest', '', 0), ('honest', '_low', -1), ('honest', '_high', 1)] %}
    (margins.{{ kind }}_lift + {{ side }} * margin_lift) / winners as {{ kind }}_lift{{ end }},
    margins.{{ kind }}_extra + {{ side }} * margin_extra as {{ kind }}_extra{{ end }},
    if(is_shared, direction * compounded(margins.{{ kind }}_compound + {{ side }} * direction * margin_compound), null)
        as {{ kind }}_compound{{ end }},
    {% endfor %}
from margins
inner join {{ ref('metrics') }} using (metric, direction)
