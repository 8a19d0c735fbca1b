-- How are the p-values of real A/A evidence spread? Evenly, if all is well.
-- One row per metric, kind of evidence and tenth of the range.
--
-- @kind finding
--
-- p_from: where the tenth begins
-- groups: those whose p-value is in it
-- share: of all the evidence's groups
with tenths as (
    select metric, evidence, least(floor(p_value * 10), 9) as tenth, count(*) as groups
    from {{ ref('aa_groups') }}
    group by all
)

select
    metric, evidence,
    tenth / 10 as p_from,
    coalesce(groups, 0) as groups,
    coalesce(groups, 0) / sum(groups) over (partition by metric, evidence) as share
from (select distinct metric, evidence from tenths)
cross join (select unnest(range(10)) as tenth)
left join tenths using (metric, evidence, tenth)
order by metric, evidence, p_from
