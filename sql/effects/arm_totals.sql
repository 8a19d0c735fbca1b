-- What are each arm's moments over all its recorded units?
-- One row an experiment, metric and arm that has units.
--
-- @kind scratch
--
-- third_moment: the central third moment within cells, which is enough to judge skew
{% import 'moments.jinja' as moments %}
{% if settings.time_kind == 'cohort' or 'segment' in source.roles %}
select
    experiment, metric, arm,
    {{ moments.pooled('cells') }},
    pooled_mean(cells.units, cells.third_moment) as third_moment
from {{ ref('cells') }} as cells
where cells.units > 0
group by experiment, metric, arm
{% else %}
-- Each arm is one cell already.
select experiment, metric, arm, units, {{ (moments.means + moments.covariances | list) | join(', ') }}, third_moment
from {{ ref('cells') }}
where units > 0
{% endif %}
