-- What do the units add up to in each of 1,000 buckets, into which a stable hash deals them (or their clusters)?
-- One row an experiment, metric and bucket, for the 20 largest experiments. Empty without unit rows.
--
-- @kind scratch
--
-- total: the sum of the units' values; base is that of their denominators, or their number
{% set sums = {
    'total': 'value', 'base': 'base', 'squares': 'value * value', 'products': 'value * base', 'base_squares': 'base * base'
} %}
with largest as (
    select experiment from {{ ref('unit_counts') }}
    group by experiment
    order by sum(units) desc, experiment
    limit 20
),

hashed as (
    select
        experiment, metric, value,
        coalesce(denominator, 1) as base,
        hash_arm({{ settings.seed }}, coalesce(if(is_clustered, cluster, null), unit), 1000) as bucket
    from {{ ref('unit_values') }}
    semi join largest using (experiment)
    left join (select distinct experiment, is_clustered from {{ ref('cluster_designs') }}) using (experiment)
)

select
    experiment, metric, bucket,
    count(*) as units,
{% for name, term in sums.items() %}
    steady(sum({{ term }}), sum(abs({{ term }}))) as {{ name }}{{ ',' if not loop.last }}
{% endfor %}
from hashed
group by experiment, metric, bucket
order by experiment, metric, bucket
