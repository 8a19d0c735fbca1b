-- Which of two headlines did better, with the image held constant?
-- One row per pair of headlines that did differently, in an experiment with one image.
--
-- @needs headline_tests
--
-- better: the headline that did better
-- worse: the headline that did worse
-- is_best_against_worst: they are the experiment's best and worst
-- z: the gap between them over its standard error, pooled for conversions
-- gap: how clear the gap was: z under 1, 1 to 2, 2 to 4, or 4 and over
with ranked as (
    select
        *,
        -- A hash breaks ties, because any order of the text itself could favour a judge.
        row_number() over (partition by contest order by round(lift, 12) desc, md5(headline) asc) as place,
        count(*) over (partition by contest) as places
    from {{ ref('headline_variants') }}
    where has_one_image
)

select
    experiment, story, split,
    up.headline as better,
    down.headline as worse,
    up.place = 1 and down.place = down.places as is_best_against_worst,
    abs(up.mean - down.mean)
    / test_error(up.family, up.units, up.mean, up.variance, down.units, down.mean, down.variance) as z,
    case when z < 1 then 'under 1' when z < 2 then '1 to 2' when z < 4 then '2 to 4' else '4 and over' end as gap
from ranked as up
inner join ranked as down using (experiment)
inner join {{ ref('headline_folds') }} using (experiment)
inner join {{ ref('experiments') }} using (experiment)
where round(up.lift, 12) > round(down.lift, 12)
order by experiment, up.place, down.place
