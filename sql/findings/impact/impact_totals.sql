-- What had the shipped winners claimed and delivered by the end of each month, and in all?
-- One row per metric and month in which a winner's experiment started, and one with no month for all winners.
-- An interval adds the winners' own doubt to the prior's, which is how far the total varies among its rivals.
-- It reaches as low as it would if arms were as noisy as they may be.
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
{% set lifts = {
    'claimed': 'claimed_lift', 'honest': 'honest_lift', 'noisy': 'noisy_lift', 'rival': 'under_prior.lift',
} %}
with shipped as (
    select shipped_winners.*, lineup, position, direction, cast(date_trunc('month', started) as date) as start_month
    from {{ ref('shipped_winners') }}
    inner join {{ ref('effects') }} using (experiment, metric, arm)
),

their_arms as (
    select * from {{ ref('steady_arms') }}
    semi join shipped using (lineup)
),

{{ priors.under('posterior_chances', 'their_arms', ref('rival_priors'), rivals='rival') }},

by_month as (
    select
        shipped.metric, direction, rival, start_month,
        count(*) as winners,
{% for name, lift in lifts.items() %}
        total({{ lift }}) as {{ name }}_lift,
        total({{ lift }} * exposure) as {{ name }}_extra,
        total(ln(growth(direction, {{ lift }}))) as {{ name }}_compound,
{% endfor %}
        total(honest_variance) as variance_lift,
        total(honest_variance * pow(exposure, 2)) as variance_extra,
        total(honest_variance / pow(growth(direction, shipped.honest_lift), 2)) as variance_compound
    from under_prior
    inner join shipped using (lineup, position)
    group by shipped.metric, direction, rival, start_month
),

months as (
    select distinct metric, unnest([start_month, null]) as month from by_month
),

so_far as (
    select
        metric, direction, rival, month,
        sum(winners) as winners,
{% for name in lifts | list + ['variance'] %}
{% for measure in measures %}
        total({{ name }}_{{ measure }}) as {{ name }}_{{ measure }},
{% endfor %}
{% endfor %}
    from by_month
    inner join months using (metric)
    where month is null or start_month <= month
    group by metric, direction, rival, month
),

margins as (
    select
        metric, direction, month,
        any_value(columns('^(winners|claimed_|honest_|noisy_)')),
{% for measure in measures %}
        mean_of(rival_{{ measure }}) as usual_{{ measure }},
        sqrt(pow(1.96, 2) * any_value(variance_{{ measure }}) + pow({{ priors.doubt('rival_' ~ measure) }}, 2))
            as margin_{{ measure }},
{% endfor %}
    from so_far
    group by metric, direction, month
),

-- The compounded lifts are logs of the metric's growth, which falls where lower is better.
ends as (
    select
        *,
{% for measure in measures %}
{% set way = 'direction' if measure == 'compound' else 1 %}
{% for end, most, side in [('low', 'least', '-'), ('high', 'greatest', '+')] %}
        {{ way }} * (
            {{ most }}(
                {{ way }} * honest_{{ measure }}, {{ way }} * noisy_{{ measure }}, {{ way }} * usual_{{ measure }}
            )
            {{ side }} margin_{{ measure }}
        ) as honest_{{ measure }}_{{ end }},
{% endfor %}
{% endfor %}
    from margins
)

select
    metric, month,
    cast(winners as bigint) as winners,
    {% for kind, end in [('claimed', ''), ('honest', ''), ('honest', '_low'), ('honest', '_high')] %}
    ends.{{ kind }}_lift{{ end }} / winners as {{ kind }}_lift{{ end }},
    {{ kind }}_extra{{ end }},
    if(is_shared, direction * compounded(ends.{{ kind }}_compound{{ end }}), null) as {{ kind }}_compound{{ end }},
    {% endfor %}
from ends
inner join {{ ref('metrics') }} using (metric, direction)
