-- Over which baselines can a relative lift be promised? A lift has no bound unless its baseline is clear of zero: by
-- two standard errors for a rate, which is a handful of conversions, and by three for a mean.
-- One row per such lineup.
--
-- @kind view
with errors as (
    select
        lineup,
        any_value(steady_error) filter (where is_control) as control_error,
        sqrt(total(pow(units * steady_error, 2))) / sum(units) as average_error
    from {{ ref('steady_arms') }}
    group by lineup
)

select lineup
from {{ ref('lineups') }}
left join errors using (lineup)
where has_lift and abs(baseline) > if(family = 'count', 2, 3) * coalesce(control_error, average_error, 0)
