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
{% import 'intervals.jinja' as intervals %}
with dealt as (
    select lineup, any_value(metric) as metric, count(*) as paths from {{ ref('dealt_pairs') }}
    group by lineup
),

stopped as (
    select
        lineup, design,
        count(*) as stops,
        count_if(held_out_gap * gap > 0) as holds,
        total(abs(gap)) as declared_gap,
        total(abs(gap) - sign(gap) * held_out_gap) as lost_gap,
        total(stopped_at) as seen
    from {{ ref('pair_stops') }}
    group by lineup, design
),

designs as (
    select distinct metric, design, rule, sweep_width from {{ ref('stopping_designs') }}
    where looks = 10
),

rates as (
    select
        design,
        cast(sum(paths) as bigint) as pairs,
        {{ intervals.share('declares', 'coalesce(stops, 0)', 'paths') }}
    from dealt
    inner join designs using (metric)
    left join stopped using (lineup, design)
    group by design
    having count(*) >= fewest_experiments()
),

declarations as (
    select
        design,
        {{ intervals.share('direction_holds', 'holds', 'stops') }},
        {{ intervals.ratio('share_lost', 'lost_gap', 'declared_gap') }},
        total(seen) / sum(stops) as stops_at
    from stopped
    group by design
    having count(*) >= fewest_experiments()
)

select * exclude (design)
from designs
inner join rates using (design)
left join declarations using (design)
