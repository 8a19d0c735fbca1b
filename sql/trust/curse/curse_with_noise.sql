-- How much lift do trusted winners keep once excess noise is allowed for?
-- One row a metric with excess noise and measurement of that noise, beside the plain result. The columns are those
-- of `curse`, for all winners picked on half the traffic. Intervals take each dispersion as known.
--
-- @kind finding
-- @needs history
--
-- evidence: none for the plain result, or else where the dispersion comes from
-- dispersion: the variance allowed for, over that of sampling alone
{% import 'curse.jinja' as curse %}
with slices as (
    select lifts.*, metric, 'all' as slice, evidence as level, len(arms) as arm_count
    from {{ ref('noisy_winner_lifts') }} as lifts
    inner join {{ ref('lineups') }} using (lineup)
),

allowed as (
    select metric, evidence, greatest(dispersion, 1) as dispersion,
        summary.* exclude (metric, selection_share, slice, level)
    from ({{ curse.summary('slices') }}) as summary
    inner join (select metric, evidence, evidence as level, dispersion from {{ ref('excess_noise') }})
        using (metric, level)
)

select metric, 'none' as evidence, 1e0 as dispersion, * exclude (metric, tests, slice)
from {{ ref('curse_by_trust') }}
where tests = 'trusted' and slice = 'all' and metric in (select metric from allowed)
union all
select * from allowed
order by metric, dispersion, evidence != 'none', evidence
