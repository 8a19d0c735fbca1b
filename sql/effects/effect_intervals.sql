-- What are the 95% intervals of each effect?
-- One row an experiment, metric and comparable arm other than the control: `effects` with its intervals.
-- They have the raw sign: the arm less its baseline.
--
-- @kind view
with quantiles as (
    select
        *,
        case
            when is_counted then 1.959963984540054
            else t_quantile(0.975, welch_freedom(arm_units, arm_variance, other_units, other_variance))
        end as quantile,
        -- Against the average, the gap to the other arms shrinks by the arm's own share.
        if(has_control, 1, other_units / total_units) as scale
    from {{ ref('effects') }}
),

margins as (
    -- Each side's own interval: Wilson's for a rate, t for a mean. Combined, they are Newcombe's and Welch's.
    select
        *,
        {% for side in ['arm', 'other'] %}
        {% for way, sign in [('down', '-'), ('up', '')] %}
        coalesce(
            quantile * sqrt({{ side }}_variance / {{ side }}_units),
            abs(wilson_limit(least(abs({{ side }}_mean), 1), {{ side }}_units, {{ sign }}quantile) - {{ side }}_mean)
        ) as {{ side }}_{{ way }},
        {% endfor %}
        {% endfor %}
        scale * sqrt(pow(arm_down, 2) + pow(other_up, 2)) as margin_down,
        scale * sqrt(pow(arm_up, 2) + pow(other_down, 2)) as margin_up,
        coalesce(quantile * sqrt(average_variance / total_units), 0) as average_margin
    from quantiles
)

select
    *,
    if(quantile is null, null, arm_mean - baseline - margin_down) as difference_low,
    if(quantile is null, null, arm_mean - baseline + margin_up) as difference_high,
    {% for end, side, own, opposite in [('low', -1, 'down', 'up'), ('high', 1, 'up', 'down')] %}
    case
        when lift is null or quantile is null then null
        when not has_control and average_margin < abs(baseline)
            then ratio_limit(arm_mean - baseline, margin_{{ own }}, abs(baseline), average_margin, 0, {{ side }})
        when has_control and other_down < abs(baseline)
            then ratio_limit(arm_mean, arm_{{ own }}, abs(baseline), other_{{ opposite }}, 0, {{ side }})
                - sign(baseline)
    end as lift_{{ end }}{{ ',' if loop.first }}
    {% endfor %}
from margins
