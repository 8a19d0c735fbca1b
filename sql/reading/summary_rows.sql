-- Adds a table's typed rows to `summary_rows`, once for each metric.
{% import 'staging.jinja' as staging %}
{% set layout = part.layout %}
{% set tallied = layout.tally and ('variance' if layout.tally == 'values' else 'conversions') %}
{% if part.name == '0' %}
create table summary_rows as (
{% include 'inputs/defaults/summary_rows.sql' %}
);
{% endif %}

{% for measure in layout.measures %}
{% set of = '_%d' % loop.index0 %}
{% macro given(role) %}{{ role ~ of if role in measure.columns or role == tallied else 'null' }}{% endmacro %}
insert into summary_rows by name
select
    file, row, experiment,
    {{ 1 if loop.first else 0 }} as row_count,
    {{ measure.name | literal if measure.name else 'metric' }} as metric,
{% if layout.shape == 'upworthy' %}
    -- The archive has no arm id. The remainder shuffles twins, so that their order says nothing of their results.
    cast(row_number() over (
        partition by experiment
        order by headline, image, (units_0 * 7919 + conversions_0 * 104729) % 1009, units_0, conversions_0
    ) as varchar) as arm,
    1.0 as planned_share,
    {% if 'split' not in layout.columns %}
    nullif(regexp_extract(lower(parse_filename(file)), 'exploratory|confirmatory|holdout'), '') as split,
    {% endif %}
{% else %}
    {{ measure.arm | literal if measure.arm else 'arm' }} as arm,
{% endif %}
{% for role in layout.columns if role not in ('experiment', 'arm', 'metric') %}
    {{ role }} as {{ 'instant' if role == 'time' else role }},
{% endfor %}
{% for moment in staging.further_moments if moment in measure.columns %}
    {{ moment ~ of }} as {{ moment }},
{% endfor %}
    {{ given('units') }} as units,
    case when units > 0 then coalesce(
        {{ given('conversions') }} / units, {{ given('mean') }}, {{ given('total') }} / units
    ) end as mean,
    case when units > 1 then coalesce(
        {{ given('conversions') }} / units * (units - {{ given('conversions') }}) / (units - 1),
        {{ given('variance') }},
        {{ given('sd') }} ^ 2,
        {{ given('se') }} ^ 2 * units,
        case when {{ given('total_squares') }} is not null
            then greatest({{ given('total_squares') }} - units * mean ^ 2, 0) / (units - 1) end
    ) end as variance
from typed_{{ part.name }};
{% endfor %}

drop table typed_{{ part.name }};
