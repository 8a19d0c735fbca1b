-- Is a lift too large to believe, given the rest of the history (Twyman's law)?
-- One row per experiment.
--
-- @kind scratch
--
-- not_applicable: It needs a relative lift, and enough trusted experiments to fit a prior.
with {{ priors.under('prior_surprise', ref('steady_arms'), ref('fold_priors'), 'metric, fold') }},

surprises as (
    select experiment, effects.metric, arm, p_value, direction * lift as lift
    from under_prior
    inner join {{ ref('effects') }} using (lineup, position)
    where effects.lift is not null
),

{{ checks.discoveries('surprises') }}

select
    experiment, metric, p_value, verdict,
    if(
        is_discovery,
        format(
            'Arm {} moved {} by {:+.0f}%, far more than the other experiments make plausible. Such a result is '
            || 'more often a fault in logging or targeting than a breakthrough: check the data, and run it again.',
            arm, metric, 100 * lift
        ),
        'Its lifts are plausible for this history.'
    ) as detail
from discoveries
