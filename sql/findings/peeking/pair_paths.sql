-- How does a pair of real arms look at ten looks through its selection half, and on its held-out half?
-- One row a lineup and replicate. The pair is the control and a random treatment, or else two random arms.
--
-- @kind scratch
--
-- path: the replicate
-- position: the first arm's place in the lineup; other_position is that of the second, or the control
-- totals: the first arm's running totals after each of the first ten of twenty stretches, and after the last
-- held_out_gap: the first arm's mean less the second's, over the last ten
{% import 'deals.jinja' as deals %}
{% set marks = range(1, 11) | list + [20] %}
with large_enough as (
    select * from {{ ref('history_lineups') }}
    where list_min(units) >= 20
),

drawn as (
    select
        *,
        cast(draw_key({{ settings.seed }}, experiment, metric, concat('pair ', replicate)) >> 1 as bigint) as luck,
        if(has_control, 1, 1 + (luck >> 32) % len(arms)) as other_position,
        1 + (other_position + luck % (len(arms) - 1)) % len(arms) as position
    from ({{ deals.replicated('large_enough', 60000) }})
),

shuffled as (
    select
        lineup, metric, direction, position, other_position,
        replicate as path,
        {% for side in ['', 'other_'] %}
        {% set at = '[' ~ side ~ 'position]' %}
        units{{ at }} as {{ side }}whole,
        variances{{ at }} as {{ side }}variance,
        {{ deals.running('pair', 20, 'keys' ~ at, 'units' ~ at, 'means' ~ at, 'variances' ~ at, marks) }}
            as {{ side }}totals,
        {% endfor %}
    from drawn
)

select
    *,
    (totals[11] - totals[10]) / (whole - units_in(whole, 10, 20))
    - (other_totals[11] - other_totals[10]) / (other_whole - units_in(other_whole, 10, 20)) as held_out_gap
from shuffled
