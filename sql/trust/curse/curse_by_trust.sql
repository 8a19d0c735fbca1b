-- Is the winner's curse the same once the tests that can't be trusted are left out?
-- One row a metric, set of tests and slice, with the winner picked on half the traffic.
-- The columns are those of `curse`.
--
-- @kind finding
-- @needs history
--
-- tests: all or trusted
-- slice: all winners, or the significant ones
{% import 'curse.jinja' as curse %}
with slices as not materialized (
    select * from {{ ref('curse_slices') }}
    semi join {{ ref('curse_lineups') }} using (lineup)
    where selection_share = 0.5 and slice in ('all', 'significant')
)

select metric, 'all' as tests, * exclude (metric, selection_share, level)
from {{ ref('curse') }}
where selection_share = 0.5 and slice in ('all', 'significant')
union all
select metric, 'trusted' as tests, * exclude (metric, selection_share, level)
from ({{ curse.summary('slices') }})
order by metric, slice, tests
