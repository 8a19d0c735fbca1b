-- What does it take to replay an experiment?
-- One row an experiment and metric that can be analysed. Its arms are in lists, the control first.
--
-- index: the row's number among its metric's, from 0
-- significant_z: what a winner's z must exceed: the readout's critical value against a control, or else
--   that of a single test, as in `curse`
-- is_small: half an arm is too little for z to be near normal
-- details: for each arm, its headline and image, and its honest lift from `arm_estimates`
-- flags: the experiment's trust checks that warn or fail
{% import 'deals.jinja' as deals %}
with described as (
    select
        lineup,
        list(
            {
                'headline': left(headline, 300), 'image': left(image, 100),
                'promised_lift': null::double, 'promised_low': null::double, 'promised_high': null::double,
                'prob_better': null::double
            }
            order by place
        ) as details
    from (
        select lineup, experiment, metric, unnest(arms) as arm, generate_subscripts(arms, 1) as place
        from {{ ref('lineups') }}
    )
    inner join {{ ref('arm_labels') }} using (experiment, arm)
    group by lineup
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
    []::struct(check_name varchar, verdict varchar, detail varchar)[] as flags
from {{ ref('lineups') }} as lineups
inner join described using (lineup)
inner join {{ ref('experiments') }} using (experiment)
inner join {{ ref('metrics') }} using (metric)
order by metric, experiment
