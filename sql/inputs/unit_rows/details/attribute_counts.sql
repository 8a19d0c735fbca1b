-- How many of each arm's units have each value of a column that describes them, such as their browser?
-- One row per experiment, arm, cohort, column and value. A cluster that was randomised whole counts once, shared out
-- among its units' values, which can only make a test of these counts cautious.
--
-- @kind scratch
{% if source.attributes %}
with units as (
    select *, if(is_clustered, cluster, null) as whole from {{ ref('single_units') }}
),

-- Grouping sets count every column in one scan.
counted as (
    select
        experiment, arm, cohort, whole,
        coalesce(
{% for name in source.attributes %}
            if(grouping(attribute_{{ loop.index0 }}) = 0, {{ name | literal }}, null),
{% endfor %}
            null
        ) as attribute,
        coalesce({% for _ in source.attributes %}attribute_{{ loop.index0 }}, {% endfor %}null) as value,
        count(*) as members
    from units
    group by grouping sets (
{% for _ in source.attributes %}
        (experiment, arm, cohort, whole, attribute_{{ loop.index0 }}){{ ',' if not loop.last }}
{% endfor %}
    )
),

weighed as (
    select
        experiment, arm, attribute, value,
        if(whole is null, cohort, min(cohort) over by_cluster) as first_cohort,
        members / if(whole is null, 1, sum(members) over by_cluster) as weight
    from counted
    window by_cluster as (partition by experiment, arm, whole, attribute)
)

select experiment, arm, first_cohort as cohort, attribute, value, total(weight) as units
from weighed
group by experiment, arm, first_cohort, attribute, value
{% else %}
select '' as experiment, '' as arm, 0e0 as cohort, '' as attribute, '' as value, 0e0 as units
where false
{% endif %}
