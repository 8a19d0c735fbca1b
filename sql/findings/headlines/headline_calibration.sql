-- Is a judge right as often as it says?
-- One row per judge, benchmark and tenth of the confidence scale.
--
-- @kind finding
-- @needs headline_tests
--
-- band: the low end of the tenth: 0.5 to 0.9
-- pairs: the pairs in it
-- confidence: the mean probability that the judge gave to its own pick
-- accuracy: the share picked rightly. Its interval is clustered by story.
with by_story as (
    select
        judge, benchmark, story,
        least(floor(round(10 * greatest(probability, 1 - probability), 9)), 9) / 10 as band,
        count(*) as judged,
        total(greatest(probability, 1 - probability)) as claimed,
        sum(credit) as credit
    from {{ ref('judged_pairs') }}
    group by judge, benchmark, story, band
)

select
    judge, benchmark, band,
    cast(sum(judged) as bigint) as pairs,
    total(claimed) / pairs as confidence,
    {{ intervals.share('accuracy', 'credit', 'judged') }}
from by_story
group by judge, benchmark, band
order by judge asc, benchmark desc, band asc
