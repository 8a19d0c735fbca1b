-- Do the arms have the same mix of browsers, countries and whatever else describes a unit?
-- One row per experiment, about its gravest column. Arms are compared within each phase, so a ramp is no fault.
-- An imbalance fails where the treatment can't have caused it, and otherwise warns.
--
-- @kind scratch
--
-- not_applicable: It needs unit rows with a column of text, such as a browser.
{% set fixed = [
    'browser', 'device', 'os', 'operatingsystem', 'platform', 'country', 'region', 'continent', 'city', 'geo', 'market',
    'locale', 'language', 'timezone', 'gender', 'sex', 'age',
] %}
with described as (
    -- In steps of 2^-20, the shares of clusters add up alike in any order.
    select
        counts.experiment, attribute, arm, value,
        round(units * 1048576) / 1048576 as units,
        coalesce(phase, 0) as phase
    from {{ ref('attribute_counts') }} as counts
    inner join {{ ref('screened_experiments') }} using (experiment)
    left join {{ ref('period_phases') }} as phases on counts.experiment = phases.experiment and cohort - origin = day
),

known as (
    select * from described
    where value is not null
),

{{ checks.uneven_splits('known', 'value', 'phase', 'experiment, attribute') }},

traits as (
    select
        experiment, attribute,
        -- A column that many units lack may be filled in only by those who act, and the treatment can change who does.
        sum(units) filter (where value is not null) >= 0.95 * sum(units) and regexp_full_match(
            regexp_replace(lower(attribute), '[^a-z]', '', 'g'),
            '(user|visitor|client|geo|device)?({{ fixed | join("|") }})'
            || '(type|name|code|family|category|class|group|band)?'
        ) as is_fixed
    from described
    group by experiment, attribute
),

corrected as (
    select
        experiment, attribute, is_fixed,
        least(uneven_splits.p_value * count(*) over (partition by experiment), 1) as corrected_p,
        count(*) over (partition by experiment) as attributes
    from uneven_splits
    inner join traits using (experiment, attribute)
),

gravest as (
    select * from corrected
    qualify row_number() over (
        partition by experiment
        order by is_fixed and corrected_p < assignment_level() desc, corrected_p asc, attribute asc
    ) = 1
),

shares as (
    select
        experiment, arm, value,
        sum(units) as cell,
        sum(cell) over (partition by experiment, arm) as arm_units,
        sum(cell) over (partition by experiment) - arm_units as other_units,
        cell / arm_units as share,
        safe_divide(sum(cell) over (partition by experiment, value) - cell, other_units) as elsewhere
    from known
    semi join gravest using (experiment, attribute)
    group by experiment, arm, value
),

widest as (
    select * from shares
    qualify row_number() over (
        partition by experiment order by (share - elsewhere) * sqrt(arm_units * other_units) desc, arm asc, value asc
    ) = 1
)

select
    experiment,
    corrected_p as p_value,
    case when corrected_p >= assignment_level() then 'pass' when is_fixed then 'fail' else 'warn' end as verdict,
    if(
        verdict = 'pass',
        format('The arms are alike in every column that describes their units ({} checked).', attributes),
        format(
            'The arms differ in {}: {} is {:.1f}% of arm {} and {:.1f}% of the rest. ',
            attribute, value, 100 * share, arm, 100 * elsewhere
        ) || if(
            is_fixed,
            'No treatment can cause that, so units were probably lost or misassigned: find out why and rerun.',
            'Unless the treatment decides it, units were lost or misassigned: find out which before using the result.'
        )
    ) as detail
from gravest
inner join widest using (experiment)
