-- Were units in several arms? They are left out, which is harmless only while they are few.
-- One row per experiment. It fails from 1% of the units.
--
-- @kind scratch
--
-- not_applicable: It needs unit rows with ids.
with kept as (
    select experiment, sum(units) as kept_units from {{ ref('unit_counts') }}
    group by experiment
),

left_out as (
    select experiment, cast(units as bigint) as mixed_units from {{ ref('uncounted_units') }}
    where reason = 'unit in several arms'
)

select
    experiment,
    coalesce(mixed_units, 0) as mixed,
    mixed / nullif(mixed + coalesce(clustered_units, kept_units, 0), 0) as share,
    case when mixed = 0 then 'pass' when share < 0.01 then 'warn' else 'fail' end as verdict,
    if(
        mixed = 0,
        'Every unit is in one arm.',
        format('Units in several arms, and so left out: {:,} ({:.2f}%). ', mixed, 100 * share)
        || 'Assignment is probably not sticky, or ids change at login: assign by a hash of a stable id.'
    ) as detail
from {{ ref('experiments') }}
left join kept using (experiment)
left join {{ ref('experiment_clusters') }} using (experiment)
left join left_out using (experiment)
where (select has_unit_ids from {{ ref('input_traits') }})
