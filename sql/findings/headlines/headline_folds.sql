-- Which experiments are held out together, so that no judge is scored on a story that it trained on?
-- One row per experiment in `headline_variants`.
--
-- @internal
--
-- story: names the experiments that the same or near-identical headlines link, by the first of them
-- fold: from 0 to 11. Stories go round the folds, the largest first.
with listed as (
    select
        list(experiment order by contest, headline) as experiments,
        list(headline order by contest, headline) as headlines
    from {{ ref('headline_variants') }}
    having count(*) > 0
),

numbered as (
    select distinct unnest(experiments) as experiment, unnest(story_numbers(experiments, headlines)) as story_number
    from listed
),

stories as (
    select
        story_number,
        min(experiment) as story,
        (row_number() over (order by count(*) desc, md5(min(experiment))) - 1) % 12 as fold
    from numbered
    group by story_number
)

select experiment, story, fold
from numbered
inner join stories using (story_number)
order by experiment
