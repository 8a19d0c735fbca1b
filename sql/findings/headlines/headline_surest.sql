-- Where was each judge surest, rightly and wrongly?
-- One row for each of a judge's five most confident hits and misses, best against worst.
--
-- @kind finding
-- @needs headline_tests
--
-- is_hit: it picked the better headline
-- picked: the headline that it picked
-- passed_over: the other
-- confidence: the probability that it gave to its pick
select
    judge,
    credit = 1 as is_hit,
    experiment,
    if(is_hit, better, worse) as picked,
    if(is_hit, worse, better) as passed_over,
    greatest(probability, 1 - probability) as confidence,
    gap
from {{ ref('headline_judgements') }}
where is_best_against_worst and credit != 0.5
qualify row_number() over (partition by judge, is_hit order by confidence desc, experiment asc) <= 5
order by judge asc, is_hit desc, confidence desc, experiment asc
