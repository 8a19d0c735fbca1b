-- Which experiments do the prior, the programme's impact and the back-test of rules learn from?
-- One row per trusted lineup, as in `lineups`, in metrics that have enough of them. Declared A/A tests try no idea,
-- and an experiment whose units all have one value says nothing, so those are left out.
--
-- @kind scratch
--
-- draw: the experiment's place in a fixed random order
-- kind_number: -1 where its kind has too few experiments for a prior of its own
select
    *,
    row_number() over (partition by metric order by md5(experiment)) as draw,
    case
        when kind is null or count(*) over (partition by metric, kind) < {{ settings.min_experiments }} then -1
        else cast(dense_rank() over (partition by metric order by kind) as integer)
    end as kind_number
from {{ ref('lineups') }}
semi join {{ ref('trusted_experiments') }} using (experiment)
where not is_declared_aa and is_varying
qualify count(*) over (partition by metric) >= {{ settings.min_experiments }}
