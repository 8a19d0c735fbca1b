-- What does the n-gram judge make of each headline, having never seen its story?
-- One row per headline. A text has one story, so it has one score.
--
-- @kind scratch
--
-- score: the difference of two scores is the log odds that the first headline beats the second
with listed as (
    select
{% for column in ['headline', 'contest', 'log_lift', 'weight', 'fold'] %}
        list({{ column }} order by contest, headline) as {{ column }}s,
{% endfor %}
    from {{ ref('headline_examples') }}
    having count(*) > 0
)

select distinct
    unnest(headlines) as headline,
    unnest(ngram_log_odds(headlines, contests, log_lifts, weights, folds)) as score
from listed
