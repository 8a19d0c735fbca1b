-- How far might each rule's gain be off because the prior is?
-- One row per metric and rule. A long history is judged by 2,000 of its experiments.
--
-- @kind scratch
--
-- gain_doubt: the reach of a 95% interval, from how far the gain varies among the rival priors
-- advantage_doubt: the same for the advantage
with sampled as (
    select * from {{ ref('steady_arms') }}
    semi join (from {{ ref('trusted_lineups') }} where draw <= 2000) using (lineup)
),

{{ priors.under('posterior_chances', 'sampled', ref('rival_priors'), rivals='rival') }},

outcomes as (
    select *, count(*) over (partition by metric, rule) as experiments from {{ ref('rule_outcomes') }}
    where draw <= 2000
),

gains as materialized (
    select outcomes.metric, rule, rival, total(lift) / any_value(experiments) as gain
    from outcomes
    inner join under_prior using (lineup, position)
    group by outcomes.metric, rule, rival
),

rivals as (
    select metric, rule, rival, coalesce(gain, 0) as gain
    from (select distinct metric, rule from outcomes)
    cross join generate_series(1, {{ priors.rivals }}) as numbers (rival)
    left join gains using (metric, rule, rival)
)

select
    metric, own.rule,
    {{ priors.doubt('own.gain') }} as gain_doubt,
    {{ priors.doubt('own.gain - usual.gain') }} as advantage_doubt
from rivals as own
inner join rivals as usual using (metric, rival)
where usual.rule = 'p < {{ settings.alpha }}'
group by metric, own.rule
