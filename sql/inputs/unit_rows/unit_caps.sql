-- Above what size is a unit's value capped?
-- One row per experiment, with the nth metric's cap as cap_n.
-- Zeros are left out, or a rare purchase would be capped at 0.
--
-- @kind scratch
select
{% for metric in source.unit_metrics.values() %}
{% if metric.cap %}
    percentile_cont({{ metric.cap }}) within group (order by nullif(abs(value_{{ loop.index0 }}), 0))
        as cap_{{ loop.index0 }},
{% endif %}
{% endfor %}
    experiment
from {{ ref('counted_units') }}
group by experiment
