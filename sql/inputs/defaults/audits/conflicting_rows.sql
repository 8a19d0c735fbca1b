-- Do two rows give different numbers for the same thing?
-- One row per experiment, metric, arm, time and segment that they disagree on.
--
-- @kind audit
with conflicts as (
    select experiment, metric, arm, instant, segment
    from {{ ref('summaries') }}
    group by all
    having count(*) > 1
    order by all
    limit 10
),

versions as (
    select conflicts.*, min((file, row)) as place
    from {{ ref('summary_rows') }} as recorded
    inner join conflicts
        on
            recorded.experiment = conflicts.experiment
            and recorded.metric = conflicts.metric
            and recorded.arm = conflicts.arm
            and recorded.instant is not distinct from conflicts.instant
            and recorded.segment is not distinct from conflicts.segment
    group by
        conflicts.experiment, conflicts.metric, conflicts.arm, conflicts.instant, conflicts.segment,
        {{ staging.moments | join(', ') }}
)

select
    format(
        '{} give different numbers for experiment {}, arm {}, metric {}. Keep one, or name the column that tells '
        || 'them apart with --column time=NAME, segment=NAME, metric=NAME or, for unit rows, unit=NAME.',
        list_aggregate(list_transform(min(place, 2), lambda p: concat(p[1], ', row ', p[2])), 'string_agg', ' and '),
        experiment, arm, metric
    ) as message
from versions
group by experiment, metric, arm, instant, segment
order by message
