-- Which metrics do long event rows name, and has any row of each an amount?
-- One row per table and name.
{% for part in parts %}
select metric, {{ 'count(value_0)' if part.column('value_0') else 0 }} as amounts from typed_{{ part.name }}
where metric is not null
group by metric
{{ 'union all' if not loop.last }}
{% endfor %}
order by metric
limit {{ (limits.METRICS + 1) * parts | length }}
