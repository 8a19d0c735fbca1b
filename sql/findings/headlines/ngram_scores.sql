-- What does the n-gram judge make of each headline, having never seen its story?
-- One row a headline. A text has one story, so it has one score.
--
-- @kind scratch
--
-- score: the difference of two scores is the log odds that the first headline beats the second
select distinct
    unnest(headlines) as headline,
    unnest(ngram_log_odds(headlines, contests, log_lifts, weights, folds)) as score
from (
    select
        list(headline) as headlines, list(contest) as contests, list(log_lift) as log_lifts,
        list(weight) as weights, list(fold) as folds
    from {{ ref('headline_examples') }}
    having count(*) > 0
)
