-- What would each stopping rule have declared on each comparison's real path, and when?
-- One row per experiment, metric, arm other than the control, and rule. Each comparison is tested alone, on both sides.
--
-- rule: fixed_horizon, peek_every_look, Lan-DeMets obrien_fleming or pocock spending, or msprt
-- looks: the looks that the comparison has
-- declares: whether the rule found a difference, either way
-- look: the first look at which it did; NULL if none
-- time: that look's time
-- days_early: the days from that look to the last
-- traffic_used: the share of the comparison's units that the rule needed; 1 if it never stopped
-- is_improvement: whether the declared difference is in the better direction
-- declared_lift: the lift at the stop; positive is better
-- final_lift: the lift at the last look
-- is_confirmed: whether the last look is significant in the declared direction
{% set path = 'experiment, metric, arm' %}
with candidates as (
    -- No rule stops below the bound of a single test.
    from {{ ref('real_path_looks') }}
    where abs(z) > {{ effects.naive_z() }}
),

finals as (
    select
        {{ path }},
        max(look) as looks,
        max(day) as final_day,
        arg_max_null(lift, look) as final_lift,
        arg_max_null(z, look) as final_z
    from {{ ref('real_path_looks') }}
    group by {{ path }}
),

horizons as (
    -- A spending bound depends on earlier looks alone, so the recursion can end at the last candidate.
    -- Metrics mostly share their units: one horizon for all lets them share the recursion too.
    select experiment, arm, max(look) as last_candidate
    from candidates
    group by experiment, arm
),

schedules as (
    select
        {{ path }},
        list(look order by look) as looks,
        list(information_fraction order by look) as fractions
    from {{ ref('real_path_looks') }}
    inner join horizons using (experiment, arm)
    where information_fraction is not null and look <= last_candidate
    group by {{ path }}
    order by fractions
),

bounds as (
    select {{ path }}, 'fixed_horizon' as rule, looks as look, 0.0 as bound from finals
    union all
    select {{ path }}, 'peek_every_look' as rule, look, 0.0 as bound from candidates
    union all
    select {{ path }}, 'msprt' as rule, look, always_valid_bound as bound from candidates
    union all
    select
        {{ path }}, rule,
        unnest(looks) as look,
        unnest(sequential_bounds(family, null, {{ settings.alpha | literal }}, 2, fractions)) as bound
    from schedules
    cross join (values ('obrien_fleming', 'ld_obf'), ('pocock', 'ld_pocock')) as spending (rule, family)
),

rules as (
    select distinct rule from {{ ref('stopping_bounds') }}
),

stops as (
    from candidates
    inner join bounds using ({{ path }}, look)
    where abs(z) > bound
    qualify look = min(look) over (partition by {{ path }}, rule)
)

select
    {{ path }}, rule, looks,
    look is not null as declares,
    look, time,
    final_day - day as days_early,
    coalesce(traffic_share, 1) as traffic_used,
    z > 0 as is_improvement,
    lift as declared_lift,
    final_lift,
    if(declares, coalesce(sign(z) * final_z > {{ effects.naive_z() }}, false), null) as is_confirmed
from finals
cross join rules
left join stops using ({{ path }}, rule)
order by {{ path }}, rule
