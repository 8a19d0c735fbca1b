-- Has any metric enough experiments for findings about the whole history?
--
-- @kind need
with counts as (
    select count(*) as experiments from {{ ref('lineups') }}
    group by metric
)

select
    format(
        'it needs a history of at least {} experiments, and this input has {} that can be analysed',
        {{ settings.min_experiments }},
        coalesce(max(experiments), 0)
    ) as reason
from counts
having coalesce(max(experiments), 0) < {{ settings.min_experiments }}
