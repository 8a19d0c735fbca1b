-- Which judgements belong to which benchmark?
-- One row a judgement and benchmark that it counts in.
--
-- @kind scratch
--
-- benchmark: best_against_worst (one pair an experiment) or all_pairs
select
    *,
    unnest(if(is_best_against_worst, ['best_against_worst', 'all_pairs'], ['all_pairs'])) as benchmark
from {{ ref('headline_judgements') }}
