-- Does any experiment compare headlines with the image held constant?
--
-- @kind need
select
    if(
        (select count(headline) > 0 from {{ ref('arm_labels') }}),
        'no experiment has one image and two headlines with at least {{ settings.min_headline_units }} units each'
        || ' (the setting min_headline_units)',
        'the input has no headline column'
    ) as reason
from {{ ref('headline_variants') }}
having count(*) filter (where has_one_image) = 0
