-- Always ship, but choose the treatment by its posterior, with the n-gram judge's score as the prior mean.
-- One row a deal of the metric that has text priors. An experiment with none ships its observed best.
--
-- @kind view
with ngram_lineups as (
    from {{ ref('text_lineups') }}
    where judge = 'ngram'
),

covered as (
    select distinct metric from {{ ref('text_priors') }}
    where judge = 'ngram'
),

weighed as (
    select
        lineup, replicate, position, prior_lifts,
        cast(has_control as integer) as controls,
        text_posteriors(prior_lifts, prior_width, selected_units, selected_means, list_avg(variances), direction)
            as posteriors
    from {{ ref('rule_deals') }}
    left join ngram_lineups using (lineup)
    semi join covered using (metric)
)

select
    'Always ship, with a text prior' as rule, lineup, replicate,
    if(prior_lifts is null, position, controls + best_position(posteriors[1 + controls:], 1, replicate)) as position,
    1 as traffic
from weighed
