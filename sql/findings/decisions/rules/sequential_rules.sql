-- Look five times, and ship the leader as soon as it crosses a rule's bound.
-- One row per rule and deal.
--
-- @kind view
with named (rule, name) as (
    values
    ('peek_every_look', 'Peek at every look'), ('obrien_fleming', 'O''Brien-Fleming'), ('pocock', 'Pocock'),
    ('msprt', 'mSPRT')
),

five_looks as (
    select * rename (fold as half) from {{ ref('stopping_designs') }}
    where looks = 5 and sweep_width is null
),

stops as (
    select rule, lineup, replicate, arg_min(position, look) as position, min(look) / 5 as traffic
    from {{ ref('rule_looks') }}
    inner join {{ ref('trusted_lineups') }} using (lineup)
    inner join five_looks using (metric, half, look)
    where z > coalesce(bound, msprt_bound(test_error, width, {{ settings.alpha | literal }}))
    group by rule, lineup, replicate
)

select name as rule, lineup, replicate, stops.position, coalesce(traffic, 1) as traffic
from {{ ref('rule_deals') }}
cross join named
left join stops using (rule, lineup, replicate)
