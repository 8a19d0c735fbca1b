-- Which experiments do the programme's impact and the back-test of rules sum up?
-- One row per lineup of `taught_lineups`, in metrics that have enough of them.
--
-- @kind scratch
select * from {{ ref('taught_lineups') }}
qualify count(*) over (partition by metric) >= {{ settings.min_experiments }}
