-- How does each judge rank an experiment's headlines?
-- One row per judge and headline, in experiments with one image for which it has answered every pair.
--
-- @kind scratch
--
-- headlines: the headlines in the experiment
-- preference: its log odds against each headline, averaged. For a judge that scores one headline at a time,
--   that is its score less the experiment's mean score.
with entered as (
    select *, count(*) over (partition by contest) as headlines
    from {{ ref('headline_variants') }}
    where has_one_image
),

preferred as (
    select
        judge, experiment, entered.headline, headlines, entered.lift, entered.noise, entered.weight,
        count(*) as answered,
        -- Certainty has no log odds, so an edge stops just short of a half. Rounding keeps ties tied.
        round(total(2 * atanh(2 * 0.999999 * edge)) / headlines, 12) as preference
    from entered
    inner join {{ ref('headline_variants') }} as other using (experiment)
    inner join {{ ref('headline_answers') }} as answers
        on entered.headline = answers.headline and other.headline = answers.rival
    where entered.headline != other.headline
    group by judge, experiment, entered.headline, headlines, entered.lift, entered.noise, entered.weight
)

select judge, experiment, story, fold, split, headline, headlines, preference, lift, noise, weight
from preferred
inner join {{ ref('headline_folds') }} using (experiment)
inner join {{ ref('experiments') }} using (experiment)
qualify sum(answered) over (partition by judge, experiment) = headlines * (headlines - 1)
order by judge, experiment, headline
