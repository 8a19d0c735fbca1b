-- Which units or events did the reader find? sql/reading/unit_rows.sql makes this view.
-- One row per row of input.
--
-- @kind given
--
-- unit: its id, as text or as a whole number
-- cluster: the larger group that it was randomised with
-- entry_time: when its unit entered, if a column says so
-- is_exposure: whether it is an event whose name marks the unit's exposure
-- attribute_0: the first of `source.attributes`, which are columns of text with no role and few values
-- value_0: the first metric's value. The nth metric has value_n and, where its settings name them, denominator_n,
--   pre_period_n and trigger_n
{% import 'staging.jinja' as staging %}
{% set labels = dict({'unit': 'bigint', 'cluster': 'varchar', 'entry_time': 'double'}, **staging.labels) %}
select
    '' as experiment, '' as arm,
{% for name, type in labels.items() %}
    cast(null as {{ type }}) as {{ name }},
{% endfor %}
    false as is_exposure, '' as attribute_0, 0e0 as value_0
where false
