-- Which arms can say something about their headline?
-- One row per arm with a headline, on the first metric that such arms have. Where the input records
-- images, an arm without one is left out: its image may have differed.
--
-- @kind scratch
--
-- headline: the text, trimmed
-- image: the image shown with it; empty where the input has none
-- has_one_image: every arm of the experiment showed this image
with labels as (
    select
        experiment, arm,
        regexp_replace(headline, '^[\s\pZ]+|[\s\pZ]+$', '', 'g') as headline,
        if(count(image) over () = 0, '', image) as shown,
        count(distinct image) over (partition by experiment) <= 1 as has_one_image
    from {{ ref('arm_labels') }}
)

select
    experiment, metric, arm, headline, shown as image, has_one_image,
    direction, family, units, estimate as mean, variance
from {{ ref('estimates') }}
semi join (from {{ ref('lineups') }} where has_lift) using (lineup)
inner join labels using (experiment, arm)
inner join {{ ref('metrics') }} using (metric)
where headline != '' and shown is not null
qualify metrics.position = min(metrics.position) over ()
