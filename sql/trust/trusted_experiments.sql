-- Which experiments can be believed? Those that fail no check of their assignment. Their results play no part:
-- dropping tests for their results would bias whatever is learnt from the rest.
-- One row per trusted experiment.
--
-- experiment: its name
select experiment
from {{ ref('experiments') }}
{% for check in models_in('trust/assignment') %}
anti join (select experiment from {{ ref(check.name) }} where verdict = 'fail') using (experiment)
{% endfor %}
order by experiment
