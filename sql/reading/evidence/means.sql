-- What is each arm's mean, within each value of a column? Only the first `rows` rows are looked at.
-- One row per outcome, value and arm.
{% set roles = part.layout.columns %}
with amounts as (
{% for outcome in outcomes %}
    select
        {{ outcome }} as outcome,
        cast(c{{ at }} as varchar) as label,
        cast(c{{ roles.arm }} as varchar) as arm,
        sum(coalesce(
            try_cast(c{{ outcome }} as double), cast(try_cast(c{{ outcome }} as boolean) as double), 0
        )) as amount
    from raw_{{ part.name }}
    where row <= {{ rows }}
    group by label, arm, {{ 'c%d' % roles.unit if 'unit' in roles else 'file, row' }}
    {{ 'union all' if not loop.last }}
{% endfor %}
)

select
    outcome,
    label,
    arm,
    count(*) as units,
    avg(amount) as mean,
    var_samp(amount) as variance
from amounts
where label != '' and arm != '' and abs(amount) < 1e100
group by outcome, label, arm
order by outcome, label, arm
