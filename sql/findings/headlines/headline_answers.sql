-- What did each judge answer? The n-gram judge is fitted now; the others' answers come from the folder's judges/.
-- One row per judge and question that it has answered in both orders.
--
-- @kind scratch
--
-- judge: the judge's name
-- as_first: the probability that it gave `headline` of winning when shown first
-- as_second: and when shown second
-- edge: the mean of the two, less a half
with given as (
    select
        'ngram' as judge, first_headline, second_headline,
        1 / (1 + exp(other.score - one.score)) as probability
    from {{ ref('headline_questions') }}
    inner join {{ ref('ngram_scores') }} as one on first_headline = one.headline
    inner join {{ ref('ngram_scores') }} as other on second_headline = other.headline
    union all
    select unnest(stored_answers({{ folder | literal }}), recursive := true)
)

select
    judge,
    forward.first_headline as headline,
    forward.second_headline as rival,
    forward.probability as as_first,
    1 - backward.probability as as_second,
    -- Half of as_first + as_second - 1, written so that equal answers give exactly zero.
    (forward.probability - backward.probability) / 2 as edge
from given as forward
inner join given as backward using (judge)
where forward.first_headline = backward.second_headline and forward.second_headline = backward.first_headline
order by judge, headline, rival
