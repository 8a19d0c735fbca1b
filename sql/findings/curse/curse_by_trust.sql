-- Is the winner's curse the same once the tests that can't be trusted are left out?
-- One row per metric, set of tests and slice, with the winner picked on half the traffic.
-- The columns are those of `curse`.
--
-- @kind finding
-- @needs history
--
-- tests: all or trusted
-- slice: all winners, or the significant ones
with slices as (
    select lineup, metric, arms, 0.5 as selection_share, unnest(['all', 'significant']) as slice, null as level
    from {{ ref('history_lineups') }}
    semi join {{ ref('trusted_experiments') }} using (experiment)
    where has_level
),

{{ curse.curses(ref('winners'), 'slices', keys='lineup') }}

select metric, 'all' as tests, * exclude (metric, selection_share, level)
from {{ ref('curse') }}
where selection_share = 0.5 and slice in ('all', 'significant')
union all
select metric, 'trusted' as tests, * exclude (metric, selection_share, level)
from curses
order by metric, slice, tests
