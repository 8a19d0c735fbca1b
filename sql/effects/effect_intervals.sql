-- What is the readout's test of each effect, and what are its intervals at the level that alpha sets?
-- One row per row of `effects`. The test and the intervals have the raw sign: the arm less its baseline.
--
-- @kind view
--
-- readout_z: the z-score with the p-value of the readout's test, uncorrected
{% set ends = {'low': -1, 'high': 1} %}
with quantiles as (
    select
        effects.*, is_rough, dispersion, is_material, level_error,
        tested_z({{ effects.pair() }}) / sqrt(dispersion) as readout_z,
        sqrt(dispersion) * case
            when family = 'count' then {{ effects.naive_z() }}
            else t_quantile(
                1 - {{ settings.alpha | literal }} / 2, welch_freedom(units, variance, other_units, other_variance)
            )
        end as quantile,
        -- The baseline is the arm and what it is tested against, mixed in these shares.
        if(has_control, 0, units / (units + other_units)) as own_share,
        1 - own_share as other_share,
        estimate - other_estimate as gap,
        level_covariance, baseline_covariance,
        metric in (from {{ ref('never_negative_metrics') }}) and least(estimate, other_estimate) >= 0 as is_bounded
    from {{ ref('effects') }}
    inner join {{ ref('noise_factors') }} using (metric)
    inner join (select lineup, is_rough from {{ ref('lineups') }}) using (lineup)
    inner join (
        select
            lineup, position, level_error, level_covariance,
            -- Over all the arms, these covariances cancel.
            sum(if(is_control, level_covariance, 0)) over (partition by lineup) as baseline_covariance
        from {{ ref('estimates') }}
    ) using (lineup, position)
),

margins as (
    -- Each side's own interval: Wilson's for a rate, t for a mean. Combined, they are Newcombe's and Welch's.
    select
        *,
    {% for end, side in ends.items() %}
        margin(family, units, estimate, variance, {{ side }} * quantile) as own_{{ end }},
        margin(family, other_units, other_estimate, other_variance, {{ -side }} * quantile) as other_{{ end }},
        sqrt(pow(own_{{ end }}, 2) + pow(other_{{ end }}, 2)) as reach_{{ end }},
        -- Newcombe's interval can just reach zero where the test rejects it. That end then comes from the test.
        if(
            {{ -side }} * readout_z > {{ effects.naive_z() }} and reach_{{ end }} >= abs(gap),
            abs(gap / readout_z) * {{ effects.naive_z() }} / reach_{{ end }},
            1
        ) as pull_{{ end }},
    {% endfor %}
    from quantiles
),

combined as (
    -- The error that CUPED gives to all arms alike is in the baseline, but not in the difference.
    select
        *,
    {% for end in ends %}
        pull_{{ end }} * other_share * reach_{{ end }} as margin_{{ end }},
        sqrt(abs(
            pow(pull_{{ end }} * own_share * own_{{ end }}, 2) + pow(pull_{{ end }} * other_share * other_{{ end }}, 2)
            + pow(quantile, 2) * (pow(level_error, 2) + 2 * baseline_covariance)
        )) as baseline_margin_{{ end }},
        sign(baseline) * safe_divide(
            pow(pull_{{ end }}, 2) * other_share
            * (own_share * pow(own_{{ end }}, 2) - other_share * pow(other_{{ end }}, 2))
            + pow(quantile, 2) * (level_covariance - baseline_covariance),
            margin_{{ end }} * baseline_margin_{{ end }}
        ) as correlation_{{ end }},
    {% endfor %}
    from margins
)

select
    *,
    estimate - baseline - margin_low as difference_low,
    estimate - baseline + margin_high as difference_high,
    -- What is never negative can lose no more than everything, nor have more than all of its experiment's total.
    if(is_bounded, -1, null) as lowest_lift,
    if(is_bounded and not has_control, greatest(other_share / own_share, direction * lift), null) as highest_lift,
{% for end, within, bound in [('low', 'greatest', 'lowest_lift'), ('high', 'least', 'highest_lift')] %}
    case
        when lift is not null and (family = 'count' or baseline_margin_{{ end }} < abs(baseline)) then {{ within }}(
            ratio_limit(
                estimate - baseline, margin_{{ end }}, abs(baseline), baseline_margin_{{ end }},
                coalesce(correlation_{{ end }}, 0), {{ ends[end] }}
            ),
            {{ bound }}
        )
    end as lift_{{ end }},
{% endfor %}
from combined
