-- Did the arms already differ before the test?
-- One row per experiment. A discovery warns, and fails if it also reaches the level of a sample ratio.
--
-- @kind scratch
--
-- not_applicable: It needs values from before the test, for whatever was randomised.
with before as (
    select experiment, metric, units, pre_mean as mean, pre_variance as variance
    from {{ ref('arm_moments') }}
    -- Units of one cluster are alike, so a test of units would cry wolf.
    anti join (from {{ ref('cluster_designs') }} where is_clustered and clustered_units is null) using (experiment)
    where pre_mean is not null
),

{{ checks.spreads('before', 'experiment, metric') }},

{{ checks.discoveries('spreads', 'metric') }}

select
    * replace (if(is_discovery and p_value < assignment_level(), 'fail', verdict) as verdict),
    format('Before the test, the arms'' means of {} ran from {:.4g} to {:.4g}', metric, lowest_mean, highest_mean)
    || advice(
        is_discovery,
        'Buckets were probably reused from an earlier test, or the values were taken after assignment: '
        || 'rerun with a new salt.'
    ) as detail
from discoveries
