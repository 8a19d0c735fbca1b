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

-- Every arm has a row in every segment, even one where it has no units.
cells as (
    select experiment, segment, arms.arm, sum(if(arms.arm = segmented.arm, units, 0)) as cell
    from segmented
    inner join (select distinct experiment, arm from segmented) as arms using (experiment)
    where units > 0 and experiment in (select experiment from uneven_splits where p_value < assignment_level())
    group by all
),

gaps as (
    select
        *,
        sum(cell) over (partition by experiment, segment) as segment_units,
        cell / segment_units as share,
        (sum(cell) over (partition by experiment, arm) - cell)
        / (sum(cell) over (partition by experiment) - segment_units) as elsewhere
    from cells
),

worst as (
    select * from gaps
    qualify row_number() over (
        partition by experiment order by (share - elsewhere) * sqrt(segment_units), segment, arm
    ) = 1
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
