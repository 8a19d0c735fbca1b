-- What is each arm, and which is the control?
-- One row per experiment and arm, even if it has no units.
--
-- @internal
--
-- arm: the arm's name, as text; the Upworthy archive has none, so its arms are numbered by their content
-- is_control: named by the control setting, or else marked by is_control, or else called control or the like
-- planned_share: its share of the traffic by the plan; NULL unless every arm has one, and it never changed
-- headline: the text that the arm showed
-- image: the id of the image that the arm showed
with named as (
    select experiment, arm, planned_share, headline, image
    from {{ ref('recorded_arms') }}
    inner join {{ ref('screened_experiments') }} using (experiment)
    where arm is not null and reason is null
),

whole as (
    select
        experiment,
        -- Decimals add up alike in any order.
        case when count(planned_share) = count(*) then sum(cast(planned_share as decimal(38, 18))) end as planned
    from named
    group by experiment
)

select
    experiment,
    arm,
    controls.arm is not null as is_control,
    planned_share / nullif(planned, 0) as planned_share,
    headline,
    image
from named
inner join whole using (experiment)
left join {{ ref('controls') }} as controls using (experiment, arm)
order by experiment, arm
