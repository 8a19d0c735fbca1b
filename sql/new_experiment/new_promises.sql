-- What does `overlift promise` say of each arm? It calls the stored macro and no Python, so that it starts quickly.
-- One row an experiment, metric and arm other than the control, the best first. Lifts keep their raw sign.
--
-- @kind scratch
--
-- winner: for the best treatment where there is no prior, what the hybrid estimator needs
{% import 'priors.jinja' as priors %}
with given as materialized (
    select
        lineup, experiment, metric, history_metric, experiments, lack, matched.direction, kind, has_control, has_lift,
        arms, units, means, variances
    from {{ ref('kinded_lineups') }}
    inner join {{ ref('matched_metrics') }} as matched using (metric)
),

promised as (
    select lineup, promises.* exclude (observed_lift)
    from (from given where experiments is not null and list_min(steady_errors(units, means, variances)) > 0) as known,
        promise_means(
            known.units, known.means, known.variances,
            for_metric := known.history_metric, for_kind := known.kind, has_control := known.has_control
        ) as promises
)

select
    experiment, metric, arm, is_best, observed_lift, promised_lift, promised_low, promised_high, prob_better,
    history_metric, experiments, lack, caution, direction, has_control, can_promise,
    len(arms) - cast(has_control as integer) as candidates,
    case
        when experiments is null and is_best and can_promise
            then struct_pack(
                has_control, units, position,
                means := list_transform(means, lambda it: direction * it),
                errors := steady_errors(units, means, variances)
            )
    end as winner
from ({{ priors.placed('given') }})
left join promised using (lineup, position)
left join {{ ref('new_cautions') }} using (experiment, metric)
where position > 1 or not has_control
order by experiment, metric, is_best desc, direction * means[position] desc, arm
