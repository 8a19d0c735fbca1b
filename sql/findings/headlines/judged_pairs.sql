-- Which judgements belong to which benchmark?
-- One row per judgement and benchmark that it counts in.
--
-- @kind scratch
--
-- benchmark: best_against_worst (one pair per experiment) or all_pairs, which a judge that was asked only the
--   first has no part in
with benchmarked as (
    select
        *,
        unnest(if(is_best_against_worst, ['best_against_worst', 'all_pairs'], ['all_pairs'])) as benchmark
    from {{ ref('headline_judgements') }}
)

select * from benchmarked
where
    benchmark = 'best_against_worst'
    or judge in (select judge from {{ ref('headline_judgements') }} where not is_best_against_worst)
    or (select bool_and(is_best_against_worst) from {{ ref('headline_pairs') }})
