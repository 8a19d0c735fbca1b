-- Do the rules of thumb pick the better headline?
-- One row per rule and split, over the best-against-worst pairs in which just one headline follows the rule.
-- A NULL split is all of them together.
--
-- @kind finding
-- @needs headline_tests
--
-- rule: has_digit, longer, has_quote_mark (apostrophes too), has_quotation (words between quotation marks),
--   says_you, has_capitals (a word of three capital letters or more) or has_question_mark
-- pairs: the pairs in which just one headline follows it
-- accuracy: the share of those in which that headline did better. Its interval is clustered by story.
with followed as (
    select
        story, split,
        unnest(map_keys(rules_of_thumb(better))) as rule,
        unnest(map_values(rules_of_thumb(better))) as by_better,
        unnest(map_values(rules_of_thumb(worse))) as by_worse
    from {{ ref('headline_pairs') }}
    where is_best_against_worst
),

by_story as (
    select rule, story, split, count(*) as decided, count_if(by_better > by_worse) as hits
    from followed
    where by_better != by_worse
    group by rule, story, cube (split)
    having grouping(split) = 1 or split is not null
)

select
    rule, split,
    cast(sum(decided) as bigint) as pairs,
    {{ intervals.share('accuracy', 'hits', 'decided') }}
from by_story
group by rule, split
order by split asc nulls first, accuracy desc, rule asc
