-- What is each arm's effect on the whole traffic?
-- One row an experiment, metric and comparable arm other than the control, with its lineup's columns
-- and those that macros/effects.jinja describes.
--
-- @kind view
{% import 'effects.jinja' as effects %}
with placed as (
    select
        *,
        unnest(generate_series(1 + cast(has_control as integer), len(arms))) as position
    from {{ ref('lineups') }}
)

select *, arms[position] as arm
from ({{ effects.effect('placed') }})
