-- What does each check say of each experiment?
-- One row per experiment and check.
--
-- check_name: the check; docs/trust.md describes each
-- verdict: pass, warn, fail or not_applicable. Only a check of assignment can fail, and that ends trust
-- metric: the metric that gave the evidence; NULL for a check that looks at none
-- p_value: corrected for the arms, metrics and segments examined in this experiment, but not for the number of
--   experiments, which the verdict allows for; NULL where the check is no statistical test
-- detail: the evidence and, unless it passes, the likely cause and what to do
{% set all_checks = models_in('trust/assignment', 'warnings/checks') %}
-- A check selects experiment, verdict and detail, and metric and p_value if it has them. Where it gives an experiment
-- no row, the detail is the line `not_applicable` of its header.
with listed (check_name, lack) as (
    values
{% for check in all_checks %}
    ({{ check.name.removeprefix('check_') | literal }}, {{ check.notes.get('not_applicable') | literal }}),
{% endfor %}
),

found as (
{% for check in all_checks %}
    select
        {{ check.name.removeprefix('check_') | literal }} as check_name,
        columns('^(experiment|verdict|metric|p_value|detail)$')
    from {{ ref(check.name) }}
    {{ 'union all by name' if not loop.last }}
{% endfor %}
)

select
    experiment, check_name,
    coalesce(verdict, 'not_applicable') as verdict,
    metric, p_value,
    coalesce(detail, lack) as detail
from {{ ref('experiments') }}
cross join listed
left join found using (experiment, check_name)
order by check_name, experiment
