-- The readout: how does each arm compare with its control or, with no control, with its experiment's average?
-- One row per experiment, metric and arm other than the control. Signs are raw, whichever way is better.
--
-- baseline: the control's estimate, or the experiment's average
-- difference: the arm's estimate less the baseline
-- standard_error: of the difference. Like the tests and intervals, it allows for the noise that declared A/A tests show
-- lift: the difference over the size of the baseline; NULL where that is too near zero
-- p_value: two-sided and uncorrected: Welch's t for means; for conversions the pooled z-test, or
--   Fisher's exact test where a cell expects under 25. With no control, against all other arms together
-- p_adjusted: corrected for the arms (Dunnett; Bonferroni with no control), then for the metrics with
--   the same role (Sidak)
-- is_significant: p_adjusted is under alpha, in either direction
-- is_improvement: the difference is in the metric's better direction
-- diluted_difference: for a triggered metric that is no ratio, the difference over all units, triggered or not
-- diluted_lift: for a triggered metric, the lift over all units; NULL where the untriggered units differ too
{% for name in ['difference', 'lift', 'diluted_lift'] %}
-- {{ name }}_low: the low end of the {{ effects.level() }} interval for {{ name }}
-- {{ name }}_high: the high end of the {{ effects.level() }} interval for {{ name }}
{% endfor %}
-- note: why something is NULL, or why to read it with care
with tested as (
    select
        *,
        two_sided_p(readout_z) as p_value,
        case
            when readout_z is null then null
            when thresholds.loadings is not null then dunnett_p(readout_z, thresholds.loadings)
            else least(p_value * thresholds.arm_tests, 1)
        end as p_arms
    from {{ ref('effect_intervals') }}
    inner join {{ ref('thresholds') }} using (lineup)
),

uneven_triggers as (
    select experiment from {{ ref('untriggered_gaps') }}
    where is_discovery
),

triggers as (
    select
        experiment, metric,
        sum(units) / total(units / triggered_share) as share_of_units,
        coalesce(max(triggered_share_of_total) filter (where is_control), mean_of(triggered_share_of_total))
            as share_of_total
    from {{ ref('arms') }}
    anti join uneven_triggers using (experiment)
    where triggered_share > 0
    group by experiment, metric
)

-- In `effects`, and so in `tested`, positive is better. Multiplying by the direction restores the raw sign.
select
    experiment, metric, arm, baseline,
    tested.estimate - baseline as difference,
    difference_low, difference_high,
    tested.standard_error * sqrt(dispersion) as standard_error,
    tested.direction * tested.lift as lift,
    lift_low, lift_high, p_value,
    sidak(p_arms, metric_tests) as p_adjusted,
    coalesce(p_adjusted < {{ settings.alpha | literal }}, false) as is_significant,
    tested.difference > 0 as is_improvement,
    if(is_ratio, null, (tested.estimate - baseline) * share_of_units) as diluted_difference,
    tested.direction * tested.lift * share_of_total as diluted_lift,
    if(share_of_total < 0, lift_high, lift_low) * share_of_total as diluted_lift_low,
    if(share_of_total < 0, lift_low, lift_high) * share_of_total as diluted_lift_high,
    adjustments,
    nullif(concat_ws(
        ' ',
        case
            when no_inference_reason is not null then 'No inference: ' || no_inference_reason || '.'
            when tested.lineup is null then 'No inference: there is no usable control or other arm to compare it with.'
            when p_value is null then 'No test: every unit has the same value.'
            when tested.lift is null then 'No relative lift: the baseline is too near zero.'
            when tested.lift_high is null then 'No interval for the lift: the baseline could be zero.'
            when is_triggered and experiment in (select experiment from uneven_triggers)
                then 'No lift over all traffic: the units that never triggered differ between the arms too.'
            when analysed_units < arm_rows.units then 'Periods with nothing to compare it with are left out.'
            when is_rough then 'Approximate: an arm is small, or small for so skewed a metric.'
        end,
        case
            when is_material and p_value is not null
                then format('Allows for {:.1f} times the variance of sampling, as the A/A tests show.', dispersion)
        end
    ), '') as note
from {{ ref('arms') }} as arm_rows
inner join {{ ref('metrics') }} using (metric)
left join tested using (experiment, metric, arm)
left join triggers using (experiment, metric)
where not is_control
order by experiment, metric, arm
