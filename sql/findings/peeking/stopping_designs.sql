-- Which ways of stopping are tried on each metric?
-- One row per metric, fold, design and look. A design is a rule and its number of looks, or the mSPRT
-- at ten looks with one width of the sweep.
--
-- @kind scratch
-- @needs history
--
-- design: a number for the metric's design
-- sweep_width: the width tried, in the sweep: round numbers around the fitted one
-- width: the mSPRT's width: sweep_width, or the one fitted on the other fold
with sweeps as (
    select
        metric,
        unnest([null, 1, 2, 5, 10, 20]) * pow(10, floor(log10(mean_of(msprt_width)))) as sweep_width
    from {{ ref('shrinkage_fits') }}
    group by metric
)

select distinct
    metric, fold,
    dense_rank() over (order by metric, rule, looks, sweep_width) as design,
    rule, looks, sweep_width, look, bound,
    coalesce(sweep_width, msprt_width) as width
from {{ ref('stopping_bounds') }}
inner join sweeps on sweep_width is null or (rule = 'msprt' and looks = 10)
inner join {{ ref('shrinkage_fits') }} using (metric)
order by metric, fold, design, look
