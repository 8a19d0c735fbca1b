-- Always ship, but choose the treatment by its posterior, with the n-gram judge's score as the prior mean.
-- One row per deal of the metric that has text priors. An experiment with none ships its observed best.
--
-- @kind view
with ngram_arms as (
    select * from {{ ref('rule_arms') }}
    inner join {{ ref('text_prior_arms') }} using (lineup, position)
    where judge = 'ngram'
),

averages as (
    select
        lineup, replicate,
        weighted_mean(selected_estimate, selected_units) as selected_average,
        mean_of(variance) as average_variance
    from ngram_arms
    group by lineup, replicate
),

posteriors as (
    select
        *,
        text_posterior(
            prior_lift, prior_width, direction, family,
            selected_units, selected_estimate, selected_average, average_variance
        ) as posterior_lift
    from ngram_arms
    inner join averages using (lineup, replicate)
    where not is_control
),

picks as (
    select lineup, replicate, arg_max(position, standing(posterior_lift, key, position, replicate)) as pick
    from posteriors
    group by lineup, replicate
)

select
    'Always ship, with a text prior' as rule, lineup, replicate,
    coalesce(pick, position) as position,
    1 as traffic,
    true as knows_more
from {{ ref('rule_deals') }}
left join picks using (lineup, replicate)
where metric in (select metric from {{ ref('text_priors') }} where judge = 'ngram')
