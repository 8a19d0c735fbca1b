-- Look five times, and ship the leader as soon as it crosses a rule's bound.
-- One row a rule and deal.
--
-- @kind view
with named as (
    select *
    from (
        values
        ('peek_every_look', 'Peek at every look'), ('obrien_fleming', 'O''Brien-Fleming'), ('pocock', 'Pocock'),
        ('msprt', 'mSPRT')
    ) as names (rule, name)
),

stops as (
    select rule, lineup, replicate, arg_min(position, look) as position, min(look) / 5 as traffic
    from {{ ref('rule_looks') }}
    inner join (select lineup, metric, fold_of(experiment, 2) as fold from {{ ref('trusted_lineups') }}) using (lineup)
    inner join (from {{ ref('stopping_designs') }} where looks = 5 and sweep_width is null) using (metric, fold, look)
    where z > coalesce(bound, msprt_bound(gap_error, width, {{ settings.alpha | literal }}))
    group by rule, lineup, replicate
)

select name as rule, lineup, replicate, stops.position, coalesce(traffic, 1) as traffic
from {{ ref('rule_deals') }}
cross join named
left join stops using (rule, lineup, replicate)
