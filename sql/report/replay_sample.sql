-- Which experiments does the page carry for its replay?
-- One row per experiment and metric: all of a small history, and of a large one a random 1.2 MB.
--
-- @internal
with candidates as (
    select *, draw_key({{ settings.seed }}, experiment, '', 'replay') as luck
    from {{ ref('replay_lineups') }}
    order by luck, metric
    limit 5000
)

select * exclude (luck)
from candidates
qualify sum(strlen(to_json(candidates))) over (order by luck, metric) <= 1200000
order by luck, metric
