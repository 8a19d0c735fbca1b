-- What lifts would trusted winners show and keep, if every arm were as noisy as the A/A evidence says?
-- One row a lineup, kind of evidence and verdict on significance, as in `winner_lifts`. Only for a metric with
-- excess noise. An arm of n units with dispersion d is dealt as one of n / d, so each half gets noise of its own.
--
-- @kind scratch
{% import 'curse.jinja' as curse %}
{% import 'deals.jinja' as deals %}
{# A large history needs few replicates. #}
{% set replicates %}
(select cast(least(ceil(50000 / greatest(count(*), 1)), {{ settings.replicates }}) as integer) from {{ ref('curse_lineups') }})
{% endset %}
with measured as (
    select metric, evidence, greatest(dispersion, 1) as dispersion
    from {{ ref('excess_noise') }}
    where is_excess is not null
    qualify bool_or(is_excess) over (partition by metric)
),

thinned as (
    select * replace (list_sum(units) as total_units)
    from (
        select
            lineups.* replace (list_transform(units, lambda size: greatest(round(size / dispersion), 2)) as units),
            evidence
        from {{ ref('curse_lineups') }} as lineups
        inner join measured using (metric)
    )
)

{{ curse.lifts('(' ~ deals.winners('thinned', 0.5, replicates) ~ ')', 0.5, keys='lineup, evidence') }}
