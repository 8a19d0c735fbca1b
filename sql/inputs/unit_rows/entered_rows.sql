-- When did each row's unit enter, and did the row come before that, or before the unit's trigger? A unit enters at
-- its entry_time, or else its first exposure, or else its first row with an arm.
-- One row per row of input, as in `unit_rows`.
--
-- @kind view
--
-- entered: NULL where nothing needs it, because finding it sorts all the rows
-- is_early: the treatment can't have caused what the row records. A row with only a date counts from the day of entry
-- is_before_trigger_n: the unit triggered the nth metric, but only after this row
{% set has_times = 'time' in source.roles %}
{% set is_given = 'entry_time' in source.roles %}
{% set is_needed = has_times and (is_given or source.has_armless_rows or source.has_exposures or 'segment' in source.roles) %}
{% macro first(condition) %}min(case when {{ condition }} then instant end) over (partition by experiment, unit){% endmacro %}
{% macro precedes(moment) %}coalesce(instant < {{ moment }} and instant != floor({{ moment }}), false){% endmacro %}
with events as (
    select
        *,
{% if is_given %}
        min(entry_time) over (partition by experiment, unit) as entered
{% elif is_needed and source.has_exposures %}
        coalesce({{ first('is_exposure') }}, {{ first('arm is not null') }}) as entered
{% elif is_needed %}
        {{ first('arm is not null') }} as entered
{% else %}
        cast(null as double) as entered
{% endif %}
    from {{ ref('unit_rows') }}
),

placed as (
    select *, {{ precedes('entered') if is_needed else 'false' }} as is_early from events
)

select
{% for metric in source.unit_metrics.values() %}
{% if metric.trigger %}
    {{ precedes(first('trigger_%d != 0 and not is_early' % loop.index0)) if has_times else 'false' }}
        as is_before_trigger_{{ loop.index0 }},
{% endif %}
{% endfor %}
    placed.*
from placed
