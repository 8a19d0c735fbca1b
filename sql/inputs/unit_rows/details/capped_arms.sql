-- What would each arm show with its largest values capped?
-- One row per experiment, arm and metric that is not 0 or 1. The cap is the 99th percentile of the experiment's
-- non-zero sizes, or the fourth largest if that is lower. Both sides of a ratio are scaled together.
--
-- @kind scratch
{% for name, metric in source.unit_metrics.items() %}
{% set n = loop.index0 %}
(
    with amounts as not materialized (
        select experiment, arm, outcome_{{ n }} as value, {{ 'base_%d' % n if metric.is_ratio else '1e0' }} as base
        from {{ ref('capped_units') }}
        where value is not null
            and exists (from {{ ref('recorded_metrics') }} where metric = {{ name | literal }} and not is_binary)
    ),

    caps as (
        select experiment, least(quantile_disc(abs(value), 0.99), max(abs(value), 4)[-1]) as cap
        from amounts
        where value != 0
        group by experiment
    ),

    scaled as (
        select *, if(abs(value) > cap, cap / abs(value), 1) as factor
        from amounts
        inner join caps using (experiment)
    ),

    totals as (
        select
            experiment, arm,
            any_value(cap) as its_cap,
            max(abs(value)) as largest,
            safe_divide(sum(value), sum(base)) as mean,
            sum(base) as whole_base,
{% if metric.is_ratio %}
            safe_divide(sum(value * factor), sum(base * factor)) as capped_mean,
            ratio_variance(
                capped_mean, var_samp(value * factor), avg(base * factor),
                var_samp(base * factor), covar_samp(value * factor, base * factor)
            ) / count(*) as capped_noise,
{% else %}
            avg(value * factor) as capped_mean,
            var_samp(value * factor) / count(*) as capped_noise,
{% endif %}
            -- Ranking rows is slow, and only one above the cap has any pull.
            max((abs(value), value, base)) filter (where factor < 1) as top
        from scaled
        group by experiment, arm
    ),

    pulls as (
        select
            *,
            safe_divide(
                if(top is null, 0, (1 - its_cap / largest) * abs(top[2] {{ '- capped_mean * top[3]' if metric.is_ratio }})),
                abs(whole_base)
            ) as pull
        from totals
        anti join {{ ref('screened_out') }} using (experiment)
    )

    select
        experiment, {{ name | literal }} as metric, arm, its_cap as cap, largest,
{% for column in ['mean', 'capped_mean', 'capped_noise', 'pull'] %}
        steady({{ column }}, abs({{ column }})) as {{ column }}{{ ',' if not loop.last }}
{% endfor %}
    from pulls
)
{{ 'union all' if not loop.last }}
{% endfor %}
order by experiment, metric, arm
