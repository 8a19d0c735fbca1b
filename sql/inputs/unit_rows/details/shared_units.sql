-- How did the units of one experiment fare in each arm of another that ran at the same time?
-- One row per experiment, other experiment, metric, arm and other arm. Empty unless unit rows have ids.
--
-- @kind scratch
{% set moments = {
    'mean': 'avg(value)',
    'variance': 'var_samp(value)',
    'denominator_mean': 'avg(denominator)',
    'denominator_variance': 'var_samp(denominator)',
    'denominator_covariance': 'covar_samp(value, denominator)',
} %}
with spans as (
    select experiment, first_day, final_day, row_number() over (order by first_day, experiment) as place
    from {{ ref('unit_spans') }}
    qualify count(*) over () > 1
),

memberships as not materialized (
    select experiment, arm, unit, place
    from {{ ref('counted_units') }}
    inner join spans using (experiment)
    where {{ ('unit' in source.roles) | literal }}
),

repeated as (
    select *, row_number() over (partition by unit order by place) as turn
    from memberships
    semi join (select unit from memberships group by unit having count(*) > 1) using (unit)
),

-- A unit links each of its experiments with the ten that started just before and the ten just after, so that the
-- work grows in step with the rows.
links as (
    select
        own.experiment, cast(own.unit as varchar) as unit,
        other.experiment as other_experiment, other.arm as other_arm
    from repeated as own
    inner join repeated as other on own.unit = other.unit and abs(own.turn - other.turn) between 1 and 10
    inner join spans as own_span on own.place = own_span.place
    inner join spans as other_span on other.place = other_span.place
    -- Only dates can show that two experiments did not overlap.
    where {{ (not source.times_are_dates) | literal }}
        or coalesce(own_span.first_day <= other_span.final_day and other_span.first_day <= own_span.final_day, true)
),

totals as (
    select
        experiment, other_experiment, metric, arm, other_arm,
        count(*) as units,
{% for name, aggregate in moments.items() %}
        {{ aggregate }} as {{ name }}{{ ',' if not loop.last }}
{% endfor %}
    from {{ ref('unit_values') }}
    inner join links using (experiment, unit)
    group by experiment, other_experiment, metric, arm, other_arm
)

select
    experiment, other_experiment, metric, arm, other_arm, units,
{% for name in moments %}
    steady({{ name }}, abs({{ name }})) as {{ name }}{{ ',' if not loop.last }}
{% endfor %}
from totals
order by experiment, other_experiment, metric, arm, other_arm
