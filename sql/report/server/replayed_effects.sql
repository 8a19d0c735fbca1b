-- What is each arm's effect at each of ten looks through the one experiment that `/sample` replays? The server
-- supplies that experiment's row of `replay_lineups`.
-- One row per arm, look and part: selected (the traffic so far) or held_out (the rest).
--
-- @kind scratch
{% set looks = range(1, 11) | list %}
with recorded as (
    select
        experiment, metric, direction, has_control, has_lift,
        if(is_counted, 'count', 'mean') as family,
        significant_z as critical_z,
        generate_subscripts(arms, 1) as position,
        unnest(arms) as arm,
        unnest(units) as whole_units,
        unnest(means) as whole_estimate,
        unnest(variances) as variance,
        unnest(details) as details
    from {{ ref('replay_lineups') }}
),

shuffled as (
    select
        *,
        has_control and position = 1 as is_control,
        draw_key({{ settings.seed }}, experiment, metric, arm) as key,
        unnest({{ looks }}) as look,
        unnest(running_totals(key, 'sample', 1, family, whole_units, whole_estimate, variance, {{ looks }})) as so_far
    from recorded
),

parted as (
    select
        *,
        unnest(['selected', 'held_out']) as part,
        unnest([units_in(whole_units, look, 10), whole_units - units_in(whole_units, look, 10)]) as units,
        unnest([so_far, total_of(family, whole_units, whole_estimate) - so_far]) as outcomes
    from shuffled
),

-- There is no effect until every arm has a unit.
parts as (
    select *, outcomes / units as estimate from parted
    qualify min(units) over (partition by look, part) > 0
),

{{ effects.compared('parts', 'look, part') }}

select * from compared
