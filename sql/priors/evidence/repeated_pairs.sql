-- When two headlines met again in another trusted experiment, how far apart were the two results?
-- One row per metric and pair of headlines that were compared, under one image, in two experiments or more.
--
-- @kind scratch
--
-- experiment: the first of those experiments, by name
-- statistic: Cochran's Q of the log ratios, with `freedom` degrees of freedom if they differ only by sampling
with recurring as (
    select experiment, arm, trim(headline) as headline, image
    from {{ ref('arm_labels') }}
    semi join {{ ref('trusted_experiments') }} using (experiment)
    where trim(headline) in (
        select trim(headline) from {{ ref('arm_labels') }}
        group by all
        having min(experiment) != max(experiment)
    )
),

variants as (
    select
        experiment, metric, headline, image,
        weighted_mean(estimate, analysed_units) as level,
        total(pow(analysed_units * standard_error, 2)) / pow(total(analysed_units * estimate), 2) as log_noise
    from recurring
    inner join {{ ref('arms') }} using (experiment, arm)
    where no_inference_reason is null
    group by experiment, metric, headline, image
    -- The log is near normal from about ten conversions.
    having level > 0 and log_noise > 0 and log_noise < 0.1
),

meetings as (
    select
        experiment, metric, one.headline, other.headline as other_headline,
        ln(one.level / other.level) as log_ratio,
        1 / (one.log_noise + other.log_noise) as weight
    from variants as one
    inner join variants as other using (experiment, metric)
    where one.headline < other.headline and one.image is not distinct from other.image
    qualify row_number() over (
        partition by experiment, metric, one.headline, other.headline order by weight desc, one.image
    ) = 1
)

select
    min(experiment) as experiment,
    metric,
    'repeated_experiments' as evidence,
    count(*) - 1 as freedom,
    abs(total(weight * log_ratio * log_ratio) - pow(total(weight * log_ratio), 2) / total(weight)) as statistic,
    chi_square_tail(statistic, freedom) as p_value
from meetings
group by metric, headline, other_headline
having count(*) > 1
