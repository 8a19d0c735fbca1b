-- What does it take to replay an experiment?
-- One row an experiment and metric that can be analysed. Its arms are in lists, the control first.
--
-- index: the row's number among its metric's, from 0
-- significant_z: what a winner's z must exceed: the readout's critical value against a control, or else
--   that of a single test, as in `curse`
-- is_small: half an arm is too little for z to be near normal
-- details: for each arm, its headline and image, and its honest lift from `arm_estimates`, signed so that
--   positive is better
-- flags: the experiment's trust checks that warn or fail
{% import 'deals.jinja' as deals %}
with described as (
    select
        lineup,
        list(
            {
                'headline': left(headline, 300), 'image': left(image, 100),
                'promised_lift': direction * promised_lift,
                'promised_low': if(direction > 0, promised_low, -promised_high),
                'promised_high': if(direction > 0, promised_high, -promised_low),
                'prob_better': prob_better
            }
            order by place
        ) as details
    from (
        select lineup, experiment, metric, direction, unnest(arms) as arm, generate_subscripts(arms, 1) as place
        from {{ ref('lineups') }}
    )
    inner join {{ ref('arm_labels') }} using (experiment, arm)
    left join (from {{ ref('arm_estimates') }} where method = 'overlift') using (experiment, metric, arm)
    group by lineup
),

flagged as (
    select
        experiment,
        list({'check_name': check_name, 'verdict': verdict, 'detail': detail} order by verdict, check_name) as flags
    from {{ ref('trust_checks') }}
    where verdict in ('fail', 'warn')
    group by experiment
)

select
    row_number() over (partition by metric order by experiment) - 1 as index,
    experiment, metric,
    cast(started as varchar) as started,
    lineups.direction, is_binary, lineups.has_control, is_counted, has_lift,
    lineups.arms, units, means, variances,
    if(lineups.has_control, critical_z, {{ deals.naive_z() }}) as significant_z,
    is_rough or (is_counted and list_min(units) * (0.5 - abs(0.5 - list_avg(means))) < 20) as is_small,
    details,
    coalesce(flags, []) as flags
from {{ ref('lineups') }} as lineups
inner join described using (lineup)
inner join {{ ref('experiments') }} using (experiment)
inner join {{ ref('metrics') }} using (metric)
left join flagged using (experiment)
order by metric, experiment
