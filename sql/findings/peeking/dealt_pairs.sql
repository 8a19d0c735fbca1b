-- Which pairs of real arms are watched? A pair is the control and a random treatment, or else two random arms.
-- One row per lineup and replicate.
--
-- @kind scratch
--
-- path: the replicate
-- position: the first arm's; other_position is that of the second, or of the control
with large_enough as (
    select lineup, experiment, metric, has_control, arms from {{ ref('history_lineups') }}
    where fewest_units >= 20
),

{{ deals.replicated('large_enough', 60000) }},

drawn as (
    select *, cast(draw_key({{ settings.seed }}, experiment, metric, concat('pair ', replicate)) >> 1 as bigint) as luck
    from replicated
)

select
    lineup, metric,
    replicate as path,
    cast(if(has_control, 1, 1 + (luck >> 32) % arms) as integer) as other_position,
    cast(1 + (other_position + luck % (arms - 1)) % arms as integer) as position
from drawn
