-- What would the prior be without each fold's experiments?
-- One row a metric, fold and component, as in `priors`.
--
-- @kind scratch
{% import 'priors.jinja' as priors %}
with gathered as ({{ priors.gathered(priors.other_folds(ref('trusted_lineups')), 'metric, fold') }})

{{ priors.fitted('gathered', 'metric, fold', ref('prior_kinds')) }}
