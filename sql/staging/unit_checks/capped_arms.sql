-- What would each arm show with its largest values capped?
-- One row an experiment, arm and metric that is not 0 or 1. The cap is the 99th percentile of the experiment's
-- non-zero sizes, or the fourth largest if that is lower. Both sides of a ratio are scaled together.
--
-- @kind scratch
--
-- largest: the size of the arm's largest value
-- pull: how far that one value, by exceeding the cap, moves the arm's mean
-- capped_noise: the squared standard error of capped_mean
with amounts as not materialized (
    select experiment, metric, arm, value, coalesce(denominator, 1) as base
    from {{ ref('unit_values') }}
    semi join (from {{ ref('metrics') }} where not is_binary) using (metric)
),

caps as (
    select experiment, metric, least(quantile_disc(abs(value), 0.99), max(abs(value), 4)[-1]) as cap
    from amounts
    where value != 0
    group by experiment, metric
),

scaled as (
    select *, if(abs(value) > cap, cap / abs(value), 1) as factor
    from amounts
    inner join caps using (experiment, metric)
),

totals as (
    select
        experiment, metric, arm, cap,
        max(abs(value)) as largest,
        safe_divide(sum(value), sum(base)) as mean,
        -- A plain mean's base is the unit itself, which no cap shrinks.
        sum(base * if(is_ratio, factor, 1)) as capped_base,
        safe_divide(sum(value * factor), capped_base) as capped_mean,
        ratio_variance(
            capped_mean, var_samp(value * factor), capped_base / count(*),
            var_samp(base * if(is_ratio, factor, 1)), covar_samp(value * factor, base * if(is_ratio, factor, 1))
        ) / count(*) as capped_noise,
        safe_divide(
            greatest(1 - cap / largest, 0) * abs(arg_max(value, (abs(value), value, base))
            - if(bool_or(is_ratio), capped_mean * arg_max(base, (abs(value), value, base)), 0)),
            abs(sum(base))
        ) as pull
    from scaled
    inner join {{ ref('metrics') }} using (metric)
    group by experiment, metric, arm, cap
)

select
    experiment, metric, arm, cap, largest,
{% for name in ['mean', 'capped_mean', 'capped_noise', 'pull'] %}
    steady({{ name }}, abs({{ name }})) as {{ name }}{{ ',' if not loop.last }}
{% endfor %}
from totals
order by experiment, metric, arm
