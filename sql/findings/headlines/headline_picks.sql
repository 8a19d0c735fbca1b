-- Given all of an experiment's headlines, does a judge pick the best, and what does its pick earn?
-- One row per judge, split and number of headlines. A NULL is all of them together. Tied picks share the credit.
-- A number of headlines that under ten stories have gets no row of its own.
--
-- @kind finding
-- @needs headline_tests
--
-- experiments: the experiments in which it picked
-- picks_best: the share in which its pick did best. Intervals are clustered by story.
-- by_chance: what a random pick would get
-- real_lift: the mean lift of its pick over a random pick. The judge saw no outcome, so this needs no held-out part.
with marked as (
    select
        *,
        preference = max(preference) over test as is_picked,
        cast(round(lift, 12) = round(max(lift) over test, 12) as integer) as is_best
    from {{ ref('headline_preferences') }}
    window test as (partition by judge, experiment)
),

by_experiment as (
    select
        judge, story, split, headlines,
        avg(is_best) filter (where is_picked) as hit,
        avg(is_best) as chance,
        mean_of(if(is_picked, lift, null)) - mean_of(lift) as gain
    from marked
    group by judge, experiment, story, split, headlines
),

by_story as (
    select
        judge, story, split, headlines,
        count(*) as picks, total(hit) as hits, total(chance) as chances, total(gain) as gains
    from by_experiment
    group by judge, story, cube (split, headlines)
    having grouping(split) = 1 or split is not null
)

select
    judge, split, headlines,
    cast(sum(picks) as bigint) as experiments,
    {{ intervals.share('picks_best', 'hits', 'picks', is_count=false) }},
    total(chances) / experiments as by_chance,
    {{ intervals.ratio('real_lift', 'gains', 'picks') }}
from by_story
group by judge, split, headlines
having headlines is null or count(*) >= fewest_experiments()
order by judge asc, split asc nulls first, headlines asc nulls first
