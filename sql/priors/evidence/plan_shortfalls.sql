-- What do the planned sizes say about whether tests were stopped for their results?
-- One row per metric, over its trusted experiments.
--
-- @kind scratch
--
-- is_planned: over four fifths of them have a planned size
-- cut_short: those that ended with under 90% of their planned_units; NULL if none has a plan
-- cut_short_significant: those of them that are significant
-- plan_evidence: the log of how many times likelier that makes early stopping
with marked as (
    select
        metric,
        abs(top_z) > {{ effects.naive_z() }} as is_significant,
        case when has_plan then total_units / planned_units end as reached
    from {{ ref('tried_lineups') }}
)

select
    metric,
    count(reached) > 0.8 * count(*) as is_planned,
    cast(sum(cast(reached < 0.9 as integer)) as bigint) as cut_short,
    if(cut_short is null, null, count(*) filter (where reached < 0.9 and is_significant)) as cut_short_significant,
    nullif(count(reached) - cut_short, 0) as others,
    -- A test that is cut short for no reason is less often significant than the rest, not more.
    likelihood_z(
        nullif(cut_short, 0), cut_short_significant / cut_short,
        others, count(*) filter (where reached >= 0.9 and is_significant) / others
    ) as short_z,
    case
        when short_z > 0 then short_z * short_z / 2 - 1
        when is_planned and count_if(reached between 0.9 and 1.1) > 0.98 * count(reached) then -6
        else 0
    end as plan_evidence
from marked
group by metric
