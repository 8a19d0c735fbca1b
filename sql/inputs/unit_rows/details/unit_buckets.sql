-- What do the units add up to in each of 1,000 buckets, into which a stable hash deals them (or their clusters)?
-- One row per experiment, metric and bucket, for the 20 largest experiments. Empty without unit rows.
--
-- @kind scratch
with largest as (
    select experiment from {{ ref('unit_spans') }}
    order by units desc, experiment
    limit 20
),

amounts as (
    select
{% for metric in source.unit_metrics.values() %}
{% set n = loop.index0 %}
        outcome_{{ n }} as value_{{ n }},
{% set one = 'if(outcome_%d is null, null, 1e0)' % n %}
        {{ 'coalesce(base_%d, %s)' % (n, one) if metric.is_ratio or 'cluster' in source.roles else one }} as base_{{ n }},
{% endfor %}
        experiment, cluster, unit
    from {{ ref('randomised_units') }}
    semi join largest using (experiment)
),

hashed as (
    select
        *,
        -- Units with no id are numbered in an order that does not follow that of the rows.
        {{ 'unit' if 'unit' in source.roles else 'row_number() over (order by experiment, cluster, hash(amounts))' }} as id
    from amounts
),

-- Hashing is the slow part, so each unit is hashed once for all its metrics.
totals as (
    select
        experiment,
        hash_arm({{ settings.seed }}, cast(id as varchar), 1000) as bucket,
        unnest([
{% for metric in source.unit_metrics %}
{% set n = loop.index0 %}
            struct_pack(
                total := sum(value_{{ n }}), squares := sum(value_{{ n }} * value_{{ n }}),
                base := sum(base_{{ n }}), base_squares := sum(base_{{ n }} * base_{{ n }}),
                products := sum(value_{{ n }} * base_{{ n }}),
                metric := {{ metric | literal }}, units := count(value_{{ n }})
            ),
{% endfor %}
        ], recursive := true)
    from hashed
    group by experiment, bucket
)

select
    experiment, metric, bucket, units,
    -- No sum of products is larger than the root of the two sums of squares.
    steady(total, sqrt(squares * units)) as total,
    steady(base, sqrt(base_squares * units)) as base,
    steady(squares, squares) as squares,
    steady(products, sqrt(squares * base_squares)) as products,
    steady(base_squares, base_squares) as base_squares
from totals
where units > 0
order by experiment, metric, bucket
