-- How well does each story explain the results that lie near a threshold of significance?
-- One row per metric, threshold, story and side. Left alone, z-scores thin out smoothly across any threshold. Tests
-- that stop when they cross it pile up just over it, and a record that lacks flat tests has a step there.
--
-- @kind scratch
--
-- threshold: the z-score that the team may have gone by: that of alpha, or of another usual level
-- cause: none, stopped or missing
-- strength: how many times over the results just past the threshold are represented
-- odds: the story's prior chance, over that of none
-- is_win: the side of wins, or that of losses
-- fit: the log likelihood over that of none, averaged over the smooth slopes that the z-scores might have
with stories (cause, strength, reach, odds) as (
    -- The fewer the looks, the further past the threshold a test may reach before it is stopped.
    values
    ('none', 1, 0, 1),
    ('stopped', 3, 0.25, 0.02), ('stopped', 6, 0.25, 0.035), ('stopped', 12, 0.25, 0.035), ('stopped', 25, 0.25, 0.02),
    ('stopped', 4, 0.5, 0.03), ('stopped', 9, 0.5, 0.03),
    ('missing', 1.5, 0, 0.09), ('missing', 2, 0, 0.12), ('missing', 3, 0, 0.09), ('missing', 6, 0, 0.03),
    ('missing', 20, 0, 0.01), ('missing', 100, 0, 0.006)
),

{% set levels = [
    (settings.alpha, 0.4, 0.6), (0.05, 0.3, 0.4), (0.1, 0.2, 0), (0.2, 0.03, 0), (0.01, 0.15, 0), (0.004, 0.15, 0),
] %}
levels (threshold, stopped_share, missing_share) as (
    values
{% for level, stopped, missing in levels %}
    ({{ normal_quantile(1 - level / 2) | literal }}, {{ stopped }}, {{ missing }}){{ ',' if not loop.last }}
{% endfor %}
),

thresholds as (
    select threshold, sum(stopped_share) as stopped_share, sum(missing_share) as missing_share from levels
    group by threshold
),

-- Twelve bins of 0.2, by how far their middles are past the threshold.
heights as (
    select
        cause, strength, odds, bin,
        steps / 10 as slope,
        curve,
        (bin + 0.5) / 5 as past,
        slope * past + curve * past * past + ln(
            case
                when cause = 'missing' and past > 0 then strength
                when cause = 'stopped' and past > 0 then 1 + (strength - 1) * exp(-past / reach)
                when cause = 'stopped' then 1 - strength / (strength + 8) * exp(past / 0.4)
                else 1
            end
        ) as height
    from stories
    cross join range(-6, 6) as bins (bin)
    cross join range(-30, 36) as slopes (steps)
    cross join unnest([0e0, -0.2, -0.4, -0.6]) as curves (curve)
),

shapes as (
    select
        cause, strength, odds, slope, curve,
        list(height order by bin) as logs,
        log_sum_exp(logs) as whole,
        -- Most histories thin out, but in a well-powered one the z-scores may still be rising.
        ln(exp(-pow(slope + 1, 2)) + 0.01) as slope_odds
    from heights
    group by cause, strength, odds, slope, curve
),

counted as (
    select
        metric, threshold, is_win,
        [
{% for bin in range(-6, 6) %}
            count(*) filter (where (top_z > 0) = is_win and floor((abs(top_z) - threshold) * 5) = {{ bin }}),
{% endfor %}
        ] as counts
    from {{ ref('tried_lineups') }}
    cross join thresholds
    cross join unnest([true, false]) as sides (is_win)
    group by metric, threshold, is_win
),

fits as (
    select
        metric, threshold, cause, strength, odds, is_win,
        log_sum_exp(list(list_dot_product(counts, logs) - list_sum(counts) * whole + slope_odds order by slope, curve))
            as fit
    from counted
    cross join shapes
    group by metric, threshold, cause, strength, odds, is_win
)

select
    metric, threshold, cause, is_win,
    cast(strength as double) as strength,
    cast(odds * if(cause = 'stopped', stopped_share, missing_share) as double) as odds,
    fit - max(fit) filter (where cause = 'none') over (partition by metric, threshold, is_win) as fit
from fits
inner join thresholds using (threshold)
