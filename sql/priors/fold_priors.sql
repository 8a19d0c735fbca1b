-- What would the prior be without each fold's experiments?
-- One row per metric, fold, kind and component, as in `priors`.
--
-- @kind scratch
{% import 'priors.jinja' as priors %}
with {{ priors.samples(ref('steady_arms'), by_fold=true) }},

{{ priors.fitted('metric, fold') }}

select * from fitted
