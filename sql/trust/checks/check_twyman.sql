-- Is a lift too large to believe, given the rest of the history (Twyman's law)?
-- One row an experiment.
--
-- @kind scratch
{% import 'checks.jinja' as checks %}
{% import 'priors.jinja' as priors %}
with packed as (
    select metric, fold, kind, {{ priors.packed() }} as packed from {{ ref('kinded_lineups') }}
    semi join {{ ref('prior_kinds') }} using (metric)
    where has_lift
),

surprises as (
    select
        experiment, lineups.metric, p_value,
        arms[position] as arm,
        if(has_control, means[1], average) as baseline,
        (means[position] - baseline) / abs(baseline) as lift
    from ({{ priors.under('prior_surprise', 'packed', ref('fold_priors'), 'metric, fold') }})
    inner join {{ ref('kinded_lineups') }} as lineups using (lineup)
    where position > 1 or not has_control
),

judged as (
    select
        experiment, metric, p_value,
        if(is_discovery, 'warn', 'pass') as verdict,
        if(
            is_discovery,
            format(
                'Arm {} moved {} by {:+.0f}%, far more than the other experiments make plausible. Such a result is '
                || 'more often a fault in logging or targeting than a breakthrough: check the data, and run it again.',
                arm, metric, 100 * lift
            ),
            'Its lifts are plausible for this history.'
        ) as detail
    from ({{ checks.discoveries('surprises') }})
)

{{ checks.verdicts('twyman', 'judged', 'It needs a relative lift, and enough trusted experiments to fit a prior.') }}
