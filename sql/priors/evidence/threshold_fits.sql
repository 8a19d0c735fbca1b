-- How well does each story explain the results that lie near the threshold of significance?
-- One row per metric, story and side. Left alone, z-scores thin out smoothly across the threshold. Tests that stop
-- when they cross it pile up just over it, and a record that lacks flat tests has a step there.
--
-- @kind scratch
--
-- cause: none, stopped or missing
-- strength: how many times over the results just past the threshold are represented
-- odds: the story's prior chance
-- is_win: the side of wins, or that of losses
-- fit: the log likelihood, averaged over the smooth slopes that the z-scores might have
with stories (cause, strength, odds) as (
    values
    ('none', 1, 0.66),
    ('stopped', 3, 0.02), ('stopped', 6, 0.03), ('stopped', 12, 0.03), ('stopped', 25, 0.02),
    ('missing', 1.5, 0.06), ('missing', 2, 0.08), ('missing', 3, 0.06), ('missing', 6, 0.025),
    ('missing', 20, 0.01), ('missing', 100, 0.005)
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
                when cause = 'stopped' and past > 0 then 1 + (strength - 1) * exp(-past / 0.25)
                when cause = 'stopped' then 1 - strength / (strength + 8) * exp(past / 0.4)
                else 1
            end
        ) as height
    from stories
    cross join range(-6, 6) as bins (bin)
    cross join range(-30, 16) as slopes (steps)
    cross join unnest([0e0, -0.2, -0.4, -0.6]) as curves (curve)
),

shapes as (
    select
        cause, strength, odds, slope, curve,
        list(height order by bin) as logs,
        log_sum_exp(logs) as whole
    from heights
    group by cause, strength, odds, slope, curve
),

counted as (
    select
        metric, is_win,
        [
{% for bin in range(-6, 6) %}
            count(*) filter (where (top_z > 0) = is_win and floor(past_threshold * 5) = {{ bin }}),
{% endfor %}
        ] as counts
    from {{ ref('tried_lineups') }}
    cross join unnest([true, false]) as sides (is_win)
    group by metric, is_win
)

select
    metric, cause, is_win,
    cast(strength as double) as strength,
    cast(odds as double) as odds,
    log_sum_exp(
        list(list_dot_product(counts, logs) - list_sum(counts) * whole - pow(slope + 1, 2) order by slope, curve)
    ) as fit
from counted
cross join shapes
group by metric, cause, strength, odds, is_win
