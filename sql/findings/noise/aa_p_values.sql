-- How are the p-values of real A/A evidence spread? Evenly, if all is well.
-- One row per metric, kind of evidence and tenth of the range.
--
-- @kind finding
--
-- p_from: where the tenth begins
-- groups: those whose p-value is in it
-- share: of all the evidence's groups
select
    metric, evidence,
    tenth / 10 as p_from,
    count(*) filter (where least(floor(p_value * 10), 9) = tenth) as groups,
    groups / count(*) as share
from {{ ref('aa_groups') }}
cross join range(10) as tenths (tenth)
group by metric, evidence, tenth
order by metric, evidence, p_from
