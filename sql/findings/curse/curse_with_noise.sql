-- How much lift do trusted winners keep once excess noise is allowed for?
-- One row per metric with excess noise and measurement of that noise, beside the plain result. The columns are those
-- of `curse`, for all winners picked on half the traffic. Intervals take each dispersion as known.
--
-- @kind finding
-- @needs history
--
-- evidence: none for the plain result, or else where the dispersion comes from
-- dispersion: the variance allowed for, over that of sampling alone
with slices as (
    select lineup, metric, arms, 0.5 as selection_share, 'all' as slice, evidence as level
    from {{ ref('lineups') }}
    inner join {{ ref('excess_noise') }} using (metric)
),

{{ curse.curses(ref('noisy_winner_lifts'), 'slices', keys='lineup, level') }},

allowed as (
    select
        curses.metric, evidence,
        greatest(dispersion, 1) as dispersion,
        curses.* exclude (metric, selection_share, slice, level)
    from curses
    inner join {{ ref('excess_noise') }} on curses.metric = excess_noise.metric and level = evidence
)

select metric, 'none' as evidence, 1e0 as dispersion, * exclude (metric, tests, slice)
from {{ ref('curse_by_trust') }}
where tests = 'trusted' and slice = 'all' and metric in (select metric from allowed)
union all
select * from allowed
order by metric, dispersion, evidence != 'none', evidence
