-- How often does each judge pick the better headline?
-- One row per judge, benchmark, split and gap. A NULL split or gap is all of them together.
--
-- @kind finding
-- @needs headline_tests
--
-- metric: the metric on which a headline is better
-- pairs: the pairs judged
-- answered_share: the share of the whole benchmark that the judge answered. A chosen few can flatter it
-- accuracy: the share picked rightly, with ties as a half. Its interval is clustered by story.
-- first_slot: the mean probability given to the headline shown first: a half for a judge with no position bias
-- follows_order: the share of pairs whose pick changed with the order
with by_story as (
    select
        judge, benchmark, story, split, gap,
        count(*) as judged,
        sum(credit) as credit,
        total(first_slot) as first_slots,
        count_if(follows_order) as changes
    from {{ ref('judged_pairs') }}
    group by judge, benchmark, story, cube (split, gap)
    having grouping(split) = 1 or split is not null
)

select
    judge, benchmark, split, gap,
    (select min(metric) from {{ ref('headline_variants') }}) as metric,
    cast(sum(judged) as bigint) as pairs,
    max(sum(judged)) over (partition by judge, benchmark) / (
        select count_if(is_best_against_worst or benchmark = 'all_pairs') from {{ ref('headline_pairs') }}
    ) as answered_share,
    {{ intervals.share('accuracy', 'credit', 'judged') }},
    total(first_slots) / pairs as first_slot,
    sum(changes) / pairs as follows_order
from by_story
group by judge, benchmark, split, gap
order by judge asc, benchmark desc, split asc nulls first, gap is not null, gap != 'under 1', gap asc
