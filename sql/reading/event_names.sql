-- Which metrics do long event rows name?
-- One row per name.
{% for part in parts %}
select distinct metric from typed_{{ part.name }}
where metric is not null
{{ 'union' if not loop.last }}
{% endfor %}
order by metric
limit {{ limits.METRICS + 1 }}
