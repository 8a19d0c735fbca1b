-- What does it take to replay an experiment? The page and the server take each row as a JSON record.
-- One row per lineup. Its arms are in lists, the control first.
--
-- @internal
--
-- index: the row's number among its metric's, from 0
-- is_counted: its family is count
-- arms: their names
-- units: their units
-- means: their estimates
-- variances: of one unit in each; NULLs for counts
-- significant_z: what a winner's test must exceed: the readout's critical value against a control, or else
--   that of a single test, as in `curse`
-- is_small: half an arm is too little for z to be near normal
-- details: for each arm, its headline and image, and its honest lift from `arm_estimates`, signed so that
--   positive is better
-- flags: the experiment's trust checks that warn or fail
with promises as (
    select * exclude (estimate) from {{ ref('arm_estimates') }}
    where method != 'observed'
),

listed as (
    select
        lineup,
        list(arm order by estimates.position) as arms,
        list(units order by estimates.position) as units,
        list(estimate order by estimates.position) as means,
        list(given_variance(family, variance) order by estimates.position) as variances,
        mean_of(estimate) as mean,
        list(
            {
                'headline': left(headline, 300), 'image': left(image, 100),
                'promised_lift': direction * promised_lift,
                'promised_low': if(direction > 0, promised_low, -promised_high),
                'promised_high': if(direction > 0, promised_high, -promised_low),
                'prob_better': prob_better
            }
            order by estimates.position
        ) as details
    from {{ ref('estimates') }}
    inner join {{ ref('metrics') }} using (metric)
    inner join {{ ref('arm_labels') }} using (experiment, arm)
    left join promises using (experiment, metric, arm)
    group by lineup
),

flagged as (
    select
        experiment,
        list(struct_pack(check_name, verdict, detail) order by verdict, check_name) as flags
    from {{ ref('trust_checks') }}
    where verdict in ('fail', 'warn')
    group by experiment
)

select
    row_number() over (partition by metric order by experiment) - 1 as index,
    experiment, metric,
    cast(started as varchar) as started,
    lineups.direction, is_binary, has_control,
    family = 'count' as is_counted,
    has_lift, listed.arms, units, means, variances,
    if(has_control, critical_z, {{ effects.naive_z() }}) as significant_z,
    is_rough or (is_counted and fewest_units * (0.5 - abs(0.5 - mean)) < 20) as is_small,
    details,
    coalesce(flags, []) as flags
from {{ ref('lineups') }}
inner join listed using (lineup)
inner join {{ ref('thresholds') }} using (lineup)
inner join {{ ref('metrics') }} using (metric)
left join flagged using (experiment)
order by metric, experiment
