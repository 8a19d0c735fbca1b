-- What does each check say of each experiment?
-- One row per experiment and check.
--
-- check_name: the check; docs/trust.md describes each
-- verdict: pass, warn, fail or not_applicable. Only a check of assignment can fail, and that ends trust
-- metric: the metric that gave the evidence; NULL for a check that looks at none
-- p_value: corrected for the arms, metrics and segments examined in this experiment, but not for the number of
--   experiments, which the verdict allows for; NULL where the check is no statistical test
-- detail: the evidence and, unless it passes, the likely cause and what to do
{% for check in refs_in('trust/assignment', 'warnings/checks') %}
select * from {{ check }}
{{ 'union all' if not loop.last }}
{% endfor %}
order by check_name, experiment
