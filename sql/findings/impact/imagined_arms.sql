-- What might the arms of each trusted experiment truly be, under the prior from the other folds' selection halves?
-- One row a lineup and replicate: about 20,000 a metric. Only its arm sizes and its level come from the experiment.
--
-- @kind scratch
--
-- true_means: drawn from the prior
-- noises: a standard normal draw for each arm
{% import 'priors.jinja' as priors %}
{% import 'deals.jinja' as deals %}
with sampled as (
    select * from {{ ref('trusted_lineups') }}
    where draw <= 20000
),

packed as (
    select metric, fold, kind, {{ priors.packed('', 'replicate') }} as packed
    from ({{ deals.replicated('sampled', 20000) }})
),

fitted as (
    select * from {{ ref('selection_priors') }}
    where estimator = 'overlift'
),

{% set key = ', draw_key(' ~ settings.seed ~ ", 'imagined fold ' || fold, metric, kind_name)" %}
drawn as ({{ priors.under('prior_draws', 'packed', 'fitted', 'metric, fold', key) }})

select lineup, replicate, list(true_mean) as true_means, list(noise) as noises
from drawn
group by lineup, replicate
