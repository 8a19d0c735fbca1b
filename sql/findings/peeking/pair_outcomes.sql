-- What does each ten-look design declare on pairs of real arms, and does the held-out half agree?
-- One row per metric and design. What follows a declaration is NULL where too few experiments made one.
--
-- @kind scratch
--
-- pairs: the pairs dealt
-- declares: the share of them in which the rule declared a difference
-- direction_holds: the share of declarations whose direction the held-out half repeats; a tie does not
-- share_lost: one less the mean held-out gap, in the declared direction, over the mean declared gap
-- stops_at: the mean share of the traffic seen when it declared
with {{ peeking.rates('declares', ref('dealt_pairs'), ref('pair_stops'), where='looks = 10') }},

by_experiment as (
    select
        design,
        count(*) as stops,
        count_if(held_out_gap * gap > 0) as holds,
        total(abs(gap)) as declared_gap,
        total(abs(gap) - sign(gap) * held_out_gap) as lost_gap,
        total(stopped_at) as seen
    from {{ ref('pair_stops') }}
    group by lineup, design
),

declarations as (
    select
        design,
        {{ intervals.share('direction_holds', 'holds', 'stops') }},
        {{ intervals.ratio('share_lost', 'lost_gap', 'declared_gap') }},
        total(seen) / sum(stops) as stops_at
    from by_experiment
    group by design
    having count(*) >= fewest_experiments()
)

select * exclude (design, looks) rename (tests as pairs)
from designs
inner join rates using (design)
left join declarations using (design)
