-- What had the shipped winners claimed and delivered by the end of each month, and in all?
-- One row a metric and month in which a winner's experiment started, and one with no month for all winners.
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
{% import 'priors.jinja' as priors %}
{% set terms = {
    'lift': ('LIFT', '1'),
    'extra': ('LIFT * exposure', 'exposure'),
    'compound': ('ln(greatest(1 + direction * LIFT, 0.01))', '1 / greatest(1 + direction * honest_lift, 0.01)'),
} %}
with winners as materialized (
    select * from {{ ref('shipped_winners') }}
    inner join (from {{ ref('trusted_lineups') }} select * exclude (started, fold)) using (experiment, metric)
),

packed as (
    select
        metric, kind,
        {{ priors.packed('', 0, 'list_position(arms, arm)') }} as packed,
        unnest(range({{ priors.folds }})) as fold
    from winners
),

by_month as (
    select
        metric, direction, fold,
        cast(date_trunc('month', started) as date) as started,
        count(*) as winners,
        {% for name, (term, slope) in terms.items() %}
        sum({{ term | replace('LIFT', 'claimed_lift') }}) as claimed_{{ name }},
        sum({{ term | replace('LIFT', 'honest_lift') }}) as honest_{{ name }},
        sum({{ term | replace('LIFT', 'lift') }}) as refitted_{{ name }},
        sum(honest_variance * pow({{ slope }}, 2)) as variance_{{ name }},
        {% endfor %}
    from ({{ priors.under('posterior_chances', 'packed', ref('fold_priors'), 'metric, fold') }})
    inner join winners using (metric, lineup)
    group by all
),

so_far as (
    select metric, direction, fold, month, sum(columns('^(winners|claimed_|honest_|refitted_|variance_)'))
    from by_month
    inner join (select distinct metric, unnest([started, null]) as month from by_month) using (metric)
    where month is null or started <= month
    group by metric, direction, fold, month
),

margins as (
    select
        metric, direction, month,
        any_value(columns('^(winners|claimed_|honest_)')),
        {% for name in terms %}
        sqrt(
            pow(1.96, 2) * any_value(variance_{{ name }})
            + pow(t_95({{ priors.folds - 1 }}), 2) * {{ priors.folds - 1 }} * var_pop(refitted_{{ name }})
        ) as margin_{{ name }},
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
