-- Is the split between arms the same in every segment? The totals can hide losses that offset each other.
-- One row per experiment. Segments are compared within each phase, so a ramp is no fault.
--
-- @kind scratch
--
-- not_applicable: It needs two segments or more.
with segmented as (
    select experiment, arm, segment, units, coalesce(phase, 0) as phase
    from {{ ref('assigned_units') }}
    left join {{ ref('period_phases') }} using (experiment, day)
    where segment is not null
),

{{ checks.uneven_splits('segmented', 'segment', 'phase') }},

segments as (
    select experiment, segment, sum(units) as segment_units from segmented
    where units > 0 and experiment in (select experiment from uneven_splits where p_value < assignment_level())
    group by all
),

arm_sizes as (
    select experiment, arm, sum(units) as arm_units from segmented group by all
),

cell_sizes as (
    select experiment, segment, arm, sum(units) as units from segmented group by all
),

gaps as (
    select
        experiment, segment, arm,
        coalesce(units, 0) / segment_units as share,
        (arm_units - coalesce(units, 0))
        / (sum(arm_units) over (partition by experiment, segment) - segment_units) as elsewhere,
        (share - elsewhere) * sqrt(segment_units) as shortfall
    from segments
    inner join arm_sizes using (experiment)
    left join cell_sizes using (experiment, segment, arm)
),

worst as (
    select * from gaps
    qualify row_number() over (partition by experiment order by shortfall, segment, arm) = 1
)

select
    experiment, p_value,
    if(p_value < assignment_level(), 'fail', 'pass') as verdict,
    if(
        verdict = 'pass',
        'The split is the same in every segment.',
        format('Arm {} has {:.1f}% of segment {} and {:.1f}% of the rest. ', arm, 100 * share, segment, 100 * elsewhere)
        || 'Either it loses units there, or the treatment decides the segment: find out which before using the result.'
    ) as detail
from uneven_splits
left join worst using (experiment)
