-- How far apart are arms that should be alike?
-- One row per metric and group of such arms: all those of a declared A/A test, or those of one experiment that
-- have the same headline and image.
--
-- @kind scratch
--
-- evidence: declared_aa or duplicate_arms
-- first_arm: the first of the group, by name
-- statistic: chi-square, with `freedom` degrees of freedom if the arms differ only by sampling
with members as (
    select
        experiment,
        if(is_declared_aa, 'declared_aa', 'duplicate_arms') as evidence,
        min(arm_labels.arm) as first_arm,
        unnest(list(arm_labels.arm order by arm_labels.arm)) as arm
    from {{ ref('arm_labels') }}
    inner join {{ ref('experiments') }} using (experiment)
    -- Where images are given, two that are missing are not known to be the same.
    where is_declared_aa or (
        coalesce(headline, image) is not null
        and (image is not null or (select count(image) from {{ ref('arm_labels') }}) = 0)
    )
    group by experiment, evidence, if(is_declared_aa, null, headline), if(is_declared_aa, null, image)
    having count(*) > 1
),

alike as (
    select
        experiment, metric, evidence, first_arm,
        analysed_units as units,
        estimate as mean,
        analysed_units * pow(standard_error, 2) as variance
    from members
    inner join {{ ref('arms') }} using (experiment, arm)
    where no_inference_reason is null
),

{{ checks.spreads('alike', 'experiment, metric, evidence, first_arm') }}

select * from spreads
