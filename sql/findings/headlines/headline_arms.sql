-- Which arms can say something about their headline?
-- One row an arm with a headline, on the first metric that such arms have. Where the input records
-- images, an arm without one is left out: its image may have differed.
--
-- @kind scratch
--
-- headline: the text, trimmed
-- image: the image shown with it; empty where the input has none
-- unit_variance: the variance of one unit; NULL for conversions
-- has_one_image: every arm of the experiment showed this image
with labels as (
    select
        experiment, arm,
        regexp_replace(headline, '^[\s\pZ]+|[\s\pZ]+$', '', 'g') as headline,
        if(count(image) over () = 0, '', image) as shown,
        count(distinct image) over (partition by experiment) <= 1 as has_one_image
    from {{ ref('arm_labels') }}
),

analysed as (
    select
        experiment, metric, direction,
        unnest(arms) as arm,
        unnest(units) as units,
        unnest(means) as mean,
        unnest(variances) as unit_variance
    from {{ ref('lineups') }} as lineups
    semi join labels on lineups.experiment = labels.experiment and headline != ''
    where has_lift
)

select experiment, metric, arm, headline, shown as image, has_one_image, direction, units, mean, unit_variance
from analysed
inner join labels using (experiment, arm)
inner join {{ ref('metrics') }} as metrics using (metric, direction)
where headline != '' and shown is not null
qualify metrics.position = min(metrics.position) over ()
order by experiment, arm
