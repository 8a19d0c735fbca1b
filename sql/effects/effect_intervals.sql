-- What are the 95% intervals of each effect?
-- One row per row of `effects`. The intervals have the raw sign: the arm less its baseline.
--
-- @kind view
with quantiles as (
    select
        effects.*, total_units, average_variance, is_rough,
        case
            when effects.family = 'count' then 1.959963984540054
            else t_quantile(0.975, welch_freedom(units, variance, other_units, other_variance))
        end as quantile,
        -- Against the average, the gap to the other arms shrinks by the arm's own share.
        if(effects.has_control, 1, other_units / total_units) as scale
    from {{ ref('effects') }}
    inner join {{ ref('lineups') }} using (lineup)
),

margins as (
    -- Each side's own interval: Wilson's for a rate, t for a mean. Combined, they are Newcombe's and Welch's.
    select
        *,
        margin(family, units, estimate, variance, -quantile) as arm_down,
        margin(family, units, estimate, variance, quantile) as arm_up,
        margin(family, other_units, other_estimate, other_variance, -quantile) as other_down,
        margin(family, other_units, other_estimate, other_variance, quantile) as other_up,
        if(family = 'count', 0, quantile * sqrt(average_variance / total_units)) as average_margin
    from quantiles
),

combined as (
    select
        *,
        scale * sqrt(pow(arm_down, 2) + pow(other_up, 2)) as margin_down,
        scale * sqrt(pow(arm_up, 2) + pow(other_down, 2)) as margin_up
    from margins
)

select
    *,
    estimate - baseline - margin_down as difference_low,
    estimate - baseline + margin_up as difference_high,
{% for end, side, own, opposite in [('low', -1, 'down', 'up'), ('high', 1, 'up', 'down')] %}
    case
        when lift is null then null
        when not has_control and average_margin < abs(baseline)
            then ratio_limit(estimate - baseline, margin_{{ own }}, abs(baseline), average_margin, 0, {{ side }})
        when has_control and other_down < abs(baseline)
            then ratio_limit(estimate, arm_{{ own }}, abs(baseline), other_{{ opposite }}, 0, {{ side }})
                - sign(baseline)
    end as lift_{{ end }},
{% endfor %}
from combined
