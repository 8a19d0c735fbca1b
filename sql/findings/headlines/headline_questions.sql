-- What is a judge asked? Two texts and nothing else, in an order that says nothing about the outcome.
-- One row per ordered pair of headlines from one experiment, ties included: each pair is here both ways round.
--
-- @needs headline_tests
-- @audit readable_judges
-- @internal
--
-- question: an id that depends only on the two texts
-- first_headline: the headline shown first
-- second_headline: the headline shown second
-- is_best_against_worst: they are some experiment's best and worst, in either order
with extremes as (
    select unnest([(better, worse), (worse, better)]) as pair
    from {{ ref('headline_pairs') }}
    where is_best_against_worst
)

select distinct
    -- The letter keeps a spreadsheet from reading an id as a number.
    'q' || left(md5(md5(one.headline) || md5(other.headline)), 16) as question,
    one.headline as first_headline,
    other.headline as second_headline,
    (one.headline, other.headline) in (from extremes) as is_best_against_worst
from {{ ref('headline_variants') }} as one
inner join {{ ref('headline_variants') }} as other using (contest)
where one.has_one_image and one.headline != other.headline
order by question
