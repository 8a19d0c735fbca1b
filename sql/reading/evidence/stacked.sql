-- What do several tables with one header hold together?
-- One row per row of input.
create view raw_{{ name }} as
{% for part in parts %}
select * from raw_{{ part.name }}
{{ 'union all by name' if not loop.last }}
{% endfor %}
