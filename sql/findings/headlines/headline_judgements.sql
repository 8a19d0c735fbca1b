-- Did each judge pick the better headline?
-- One row per judge and pair that it has answered in both orders.
--
-- @internal
--
-- probability: what it gave the better headline, averaged over both orders
-- credit: 1 if that is over a half, 0 if under, and a half for a tie
-- first_slot: the mean probability that it gave to whichever headline came first
-- follows_order: its pick changed with the order
select
    judge, experiment, story, split, better, worse, is_best_against_worst, gap,
    0.5 + edge as probability,
    (1 + sign(edge)) / 2 as credit,
    (as_first + 1 - as_second) / 2 as first_slot,
    (as_first - 0.5) * (as_second - 0.5) < 0 as follows_order
from {{ ref('headline_pairs') }}
inner join {{ ref('headline_answers') }} on better = headline and worse = rival
order by judge, experiment, better, worse
