-- Which experiments does the prior learn from?
-- One row per lineup of `tried_lineups`, in metrics that have two or more.
--
-- @kind scratch
--
-- draw: the experiment's place in a fixed random order
-- worth: what it counts for, beside a flat test
-- kind_number: from 0, the commonest kind first; -1 where its kind has no prior of its own
with counted as (
    select *, count(kind) over (partition by metric, kind) as of_kind from {{ ref('tried_lineups') }}
    qualify count(*) over (partition by metric) > 1
),

ranked as (
    select *, dense_rank() over (partition by metric order by of_kind desc, kind asc) as kind_rank from counted
)

select
    ranked.* exclude (of_kind, kind_rank),
    row_number() over (partition by metric order by md5(experiment)) as draw,
    case when abs(top_z) <= threshold then 1 when top_z > 0 then win_worth else loss_worth end as worth,
    if(of_kind > 1 and kind_rank <= {{ priors.most_groups }}, cast(kind_rank - 1 as integer), -1) as kind_number
from ranked
inner join {{ ref('selection_signs') }} using (metric)
