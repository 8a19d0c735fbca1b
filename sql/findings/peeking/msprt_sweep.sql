-- How does the mSPRT's width trade false positives against declarations, at ten looks?
-- One row per metric and width.
--
-- @kind finding
-- @needs history
--
-- width: the standard deviation of the normal that it mixes over the difference, in the metric's units
-- is_fitted: this is the width fitted to the history (the mean of the two folds'), which the other tables use
select
    nulls.metric,
    coalesce(nulls.sweep_width, fitted.width) as width,
    nulls.sweep_width is null as is_fitted,
    false_positive_rate, false_positive_rate_low, false_positive_rate_high,
    pairs.* exclude (metric, rule, sweep_width, pairs)
from {{ ref('null_outcomes') }} as nulls
inner join {{ ref('pair_outcomes') }} as pairs
    on nulls.metric = pairs.metric and nulls.rule = pairs.rule
        and nulls.sweep_width is not distinct from pairs.sweep_width
inner join (select metric, mean_of(msprt_width) as width from {{ ref('shrinkage_fits') }} group by metric) as fitted
    on nulls.metric = fitted.metric
where nulls.rule = 'msprt' and nulls.looks = 10
order by nulls.metric, width
