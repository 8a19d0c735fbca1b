-- Were units in several arms? They are left out, which is harmless only while they are few.
-- One row an experiment. It fails from 1% of the units.
--
-- @kind scratch
{% import 'checks.jinja' as checks %}
with counted as (
    select experiment, coalesce(mixed, 0) as mixed, mixed / (mixed + coalesce(kept, 0)) as share
    from {{ ref('experiments') }}
    left join (select experiment, sum(units) as kept from {{ ref('unit_counts') }} group by all) using (experiment)
    left join (
        select experiment, cast(units as bigint) as mixed from {{ ref('uncounted_units') }}
        where reason = 'unit in several arms'
    ) using (experiment)
    where {{ source.has_unit_ids | literal }}
),

judged as (
    select
        experiment,
        null as p_value,
        case when mixed = 0 then 'pass' when share < 0.01 then 'warn' else 'fail' end as verdict,
        if(
            mixed = 0,
            'Every unit is in one arm.',
            format('Units in several arms, and so left out: {:,} ({:.2f}%). ', mixed, 100 * share)
            || 'Assignment is probably not sticky, or ids change at login: assign by a hash of a stable id.'
        ) as detail
    from counted
)

{{ checks.verdicts('contamination', 'judged', 'It needs unit rows with ids.', false) }}
