-- What stands in for `priors` when `overlift promise` has no history?
-- No rows.
--
-- @kind view
{% import 'priors.jinja' as priors %}
select
    '' as metric, '' as kind, 1 as direction, 0 as experiments,
    {% for name in priors.components %}
    0e0 as {{ name }},
    {% endfor %}
where false
