-- How large are true lifts in this history? The prior behind `arm_estimates` and `promise`, fitted to all the
-- traffic of the trusted experiments. With under two of them, it is the default prior.
-- One row per metric, kind of test and normal component. The weights of a metric and kind sum to one.
-- The components are for a typical experiment: prior_stretch_at and prior_tilt_at move them to any other.
--
-- kind: NULL for all kinds together
-- centre: the component's mean lift of one arm over another, in shares of the experiment's average; positive is better
-- spread: its standard deviation; zero is no effect at all
-- shared: the share of its variance that an experiment's treatments have in common, when they all come from this
--   component; NULL when each draws its own
-- weight: its probability
-- teams: those that the prior tells apart, in lower case
-- typical_baseline: the median experiment's average
-- elasticity: lifts scale with the baseline to this power
-- resolution: the smallest spread of lifts that this history could tell from none
-- typical_error: the standard error of a lift that a quarter of the experiments were under, at their planned size
-- size_power: lifts scale with that standard error to this power. It is 1 where tests are sized for their lifts
-- first_day: when the first experiment started, in days since 1970; 0 with no dates
-- last_day: when the last one did. A typical experiment is midway between the two
-- trend: the yearly change in the log of the size of lifts
-- drift: the yearly change in each component's centre, in its own spreads
-- leeway: how many times larger lifts might be, for all that the history shows. Promises' intervals allow for it
-- dispersion: the variance of an arm over that of sampling alone, going by the declared A/A tests and the rest of
--   the history; 1 with no A/A test
-- most_dispersion: what that might be, going by duplicate arms and repeated headlines too. Intervals allow for it
-- team_stretches: how many times larger each team's lifts are than a typical team's
-- team_tilts: how far each team moves each component's centre, in its own spreads
-- experiments: the trusted experiments of that kind; 0 for the default prior
-- known_kinds: every kind of test in the history, whether or not it has a prior of its own
with learned as (
    select fits.* exclude (rival), direction, experiments
    from {{ ref('fitted_priors') }} as fits
    inner join {{ ref('prior_kinds') }} as kinds
        on fits.metric = kinds.metric and fits.kind is not distinct from kinds.kind
    inner join {{ ref('metrics') }} on fits.metric = metrics.metric
    where rival = 0
),

every_prior as (
    from learned
    union all by name
    from {{ ref('default_priors') }} anti join {{ ref('prior_kinds') }} using (metric)
),

-- Arms that look alike may have differed in something unrecorded, so their noise widens intervals and moves no promise.
by_evidence as (
    select metric, shrunk_dispersion(total(statistic), sum(freedom)) as shown from {{ ref('aa_groups') }}
    where evidence != 'declared_aa'
    group by metric, evidence
),

ambiguous as (
    select metric, max(shown) as shown from by_evidence
    group by metric
)

select
    every_prior.* replace (greatest(most_dispersion, shown) as most_dispersion),
    (select list(distinct kind order by kind) filter (where kind is not null) from {{ ref('lineups') }}) as known_kinds
from every_prior
left join ambiguous using (metric)
order by metric, kind nulls first, shared, spread, centre
