-- What is each arm, and which is the control?
-- One row per experiment and arm, even if it has no units.
--
-- @internal
-- @audit unsound_controls
--
-- arm: the arm's name, as text; the Upworthy archive has none, so its arms are numbered by their content
-- is_control: named by the control setting, or else marked by is_control, or else called control or the like
-- planned_share: its share of the traffic by the plan; NULL unless every arm has one, and it never changed
-- headline: the text that the arm showed
-- image: the id of the image that the arm showed
with claims as (
    select
        experiment,
        arm,
        planned_share,
        headline,
        image,
        case
            when arm = tidy_text({{ settings.control | literal }}) then 5
            when lower(arm) = lower(tidy_text({{ settings.control | literal }})) then 4
            when is_control then 3
            when not is_control then null
            when lower(arm) = 'control' then 2
            when regexp_full_match(lower(arm), 'ctrl|baseline|original|control[ _-]?(group|arm|\(.*\))|.*\(control\)')
                then 1
            when lower(arm) = 'off' then 0
        end as claim
    from {{ ref('recorded_arms') }}
    inner join {{ ref('screened_experiments') }} using (experiment)
    where arm is not null and reason is null
),

whole as (
    select
        experiment,
        max(claim) as best_claim,
        -- Decimals add up alike in any order.
        case when count(planned_share) = count(*) then sum(cast(planned_share as decimal(38, 18))) end as planned
    from claims
    group by experiment
)

select
    experiment,
    arm,
    coalesce(claim = best_claim, false) as is_control,
    planned_share / nullif(planned, 0) as planned_share,
    headline,
    image
from claims
inner join whole using (experiment)
order by experiment, arm
