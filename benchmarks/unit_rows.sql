-- Simulated rows for benchmarks/unit_rows.py: $rows of them, shared among $users users of one experiment.
-- The ids are sparse and in no order, as real ones are.
with drawn as (
    select
        row,
        hash(row % $users) >> 2 as user_id,
        hash(user_id, 'taste') % 1000 / 1000 as taste,
        hash(row, 'luck') % 1000 / 1000 as luck
    from range($rows) as numbers (row)
)

select
    cast(user_id as bigint) as user_id,
    if(hash(user_id, 'arm') % 2 = 0, 'control', 'treatment') as variant,
    timestamp '2024-03-01' + to_seconds(hash(row, 'time') % (14 * 86400)) as timestamp,
    cast(1 + floor(5 * luck) as integer) as sessions,
    cast(floor(2.2 * taste * luck) as integer) as orders,
    round(orders * (10 + 60 * taste * luck), 2) as revenue,
    round(40 * taste * taste, 2) as pre_revenue
from drawn
