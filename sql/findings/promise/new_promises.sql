-- What does `overlift promise` say of each arm? It calls the stored macro and no Python, so that it starts quickly.
-- One row an experiment, metric and arm other than the control, the best first. Lifts keep their raw sign.
--
-- @kind scratch
--
-- history_metric: the history's metric of the same name or, where each has one and either is unnamed, that one
-- experiments: those behind the prior; NULL where there is none
-- winner: for the best treatment where there is no prior, what the hybrid estimator needs
{% import 'priors.jinja' as priors %}
with matched as (
    select
        own.metric,
        known.metric as history_metric,
        least(own.direction, known.direction) as direction,
        (
            select max(experiments) from {{ ref('priors') }} as priors
            where priors.metric = known.metric and priors.direction = least(own.direction, known.direction)
        ) as experiments
    from {{ ref('metrics') }} as own
    left join {{ ref('known_metrics') }} as known
        on own.metric = known.metric or (
            own.is_binary = known.is_binary
            and list_has_any([own.metric, known.metric], ['conversion', 'value'])
            and (select count(*) from {{ ref('metrics') }}) = 1
            and (select count(*) from {{ ref('known_metrics') }}) = 1
        )
),

given as materialized (
    select
        lineup, experiment, metric, history_metric, experiments, matched.direction, kind, has_control, has_lift,
        arms, units, means, variances
    from {{ ref('kinded_lineups') }}
    inner join matched using (metric)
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
    experiments, direction, has_control,
    len(arms) - cast(has_control as integer) as candidates,
    case
        when experiments is null and is_best and has_lift
            then struct_pack(
                has_control, units, position,
                means := list_transform(means, lambda it: direction * it),
                errors := steady_errors(units, means, variances)
            )
    end as winner
from ({{ priors.placed('given') }})
left join promised using (lineup, position)
where position > 1 or not has_control
order by experiment, metric, is_best desc, direction * means[position] desc, arm
