-- How many of each arm's units triggered, and how did the rest do?
-- One row per experiment, triggered metric and arm. sql/inputs/defaults/units/trigger_arms.sql describes the columns.
--
-- @kind scratch
{% macro ratio(name, top, bottom) %}
{% set level = 'avg(%s) / nullif(avg(%s), 0)' % (top, bottom) %}
    {{ level }} as {{ name }}_mean,
    abs(var_samp({{ top }}) - 2 * {{ level }} * covar_samp({{ top }}, {{ bottom }}) + pow({{ level }}, 2) * var_samp({{ bottom }}))
    -- This is cluster_widening, written out because a warehouse has no macros.
    * (1 + 6 * var_samp({{ bottom }}) / nullif(pow(avg({{ bottom }}), 2) * count(*), 0))
    / nullif(pow(avg({{ bottom }}), 2), 0) as {{ name }}_spread,
{% endmacro %}
select
    '' as metric, cast(0 as double) as trigger_mean, cast(0 as double) as trigger_spread,
    cast(0 as double) as rest_mean, cast(0 as double) as rest_spread, '' as experiment, '' as arm
where false
{% for name, metric in source.unit_metrics.items() %}
{% set n = loop.index0 %}
{% if metric.trigger %}
union all
select
    {{ name | literal }} as metric,
    {{ ratio('trigger', 'cast(triggered_%d as double)' % n, 'cast(members as double)') }}
    {{ ratio('rest', 'coalesce(untriggered_%d, 0)' % n, 'cast(untriggered_members_%d as double)' % n) }}
    experiment, arm
from {{ ref('randomised_units') }}
group by experiment, arm
{% endif %}
{% endfor %}
