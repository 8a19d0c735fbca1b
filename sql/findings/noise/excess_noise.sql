-- Are results that should be alike noisier than sampling allows? A re-dealt null can't show that; these can.
-- One row per metric and kind of evidence, from trusted experiments.
--
-- @kind finding
-- @needs aa_evidence
--
-- evidence: duplicate_arms, declared_aa or repeated_experiments
-- experiments: the experiments behind the row
-- groups: the groups of results that should be alike
-- dispersion: their variance over what sampling alone gives (chi-square over its degrees of freedom); 1 if all is well
-- rejected_share: the share of groups that a test at alpha finds different; alpha if all is well
-- is_excess: the whole interval of dispersion is above 1; NULL with under 10 experiments, too few for an interval
with by_experiment as (
    select
        metric, evidence,
        count(*) as own_groups,
        total(statistic) as statistic,
        sum(freedom) as freedom,
        count(*) filter (where p_value < {{ settings.alpha | literal }}) as rejected
    from {{ ref('aa_groups') }}
    group by metric, evidence, experiment
),

totals as (
    select
        metric, evidence,
        count(*) as experiments,
        cast(sum(own_groups) as bigint) as groups,
        total(statistic) / sum(freedom) as dispersion,
        -- Chi-squares are skewed, so the interval is on the log scale, and never narrower than sampling makes it.
        if(experiments >= fewest_experiments(), t_95(experiments - 1), null)
        * greatest(safe_divide(clustered_error(statistic, freedom), dispersion), sqrt(2 / sum(freedom))) as reach,
        {{ intervals.share('rejected_share', 'rejected', 'own_groups') }}
    from by_experiment
    group by metric, evidence
)

select
    metric, evidence, experiments, groups, dispersion,
    dispersion * exp(-reach) as dispersion_low,
    dispersion * exp(reach) as dispersion_high,
    rejected_share,
    if(reach is null, null, rejected_share_low) as rejected_share_low,
    if(reach is null, null, rejected_share_high) as rejected_share_high,
    dispersion_low > 1 as is_excess
from totals
order by metric, evidence
