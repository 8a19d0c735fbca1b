-- What does a metric's prior need to know, beside its experiments' results?
-- One row per metric in `tried_lineups`.
--
-- @kind scratch
--
-- teams: those that the prior tells apart, in lower case: the commonest, with two experiments or more
-- size_trust: the chance that the sizes that the prior sees did not follow from results. It sees the planned ones
-- aa_statistic: the chi-square of the declared A/A tests
-- aa_freedom: its degrees of freedom
with team_counts as (
    select metric, lower(team) as name, count(*) as experiments from {{ ref('taught_lineups') }}
    where team is not null
    group by all
    having experiments > 1
),

team_lists as (
    select metric, list(name order by experiments desc, name asc)[:{{ priors.most_groups }}] as names from team_counts
    group by metric
)

select
    metric,
    coalesce(names, []) as teams,
    case when is_planned then 1 when cause = 'stopped' then 0 else 1 - prob_stopped end as size_trust,
    statistic as aa_statistic,
    freedom as aa_freedom
from {{ ref('plan_shortfalls') }}
inner join {{ ref('selection_signs') }} using (metric)
inner join {{ ref('noise_factors') }} using (metric)
left join team_lists using (metric)
