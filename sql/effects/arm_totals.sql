-- What are each arm's moments over all its recorded units?
-- One row an experiment, metric and arm that has units.
--
-- @kind scratch
--
-- third_moment: the central third moment within cells, which is enough to judge skew
{% import 'moments.jinja' as moments %}
select
    experiment, metric, arm,
    {{ moments.pooled('cells') }},
    pooled_mean(cells.units, cells.third_moment) as third_moment
from {{ ref('cells') }} as cells
where cells.units > 0
group by experiment, metric, arm
