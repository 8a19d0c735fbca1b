-- Renames the experiments and arms of `summary_rows`, and drops the arms that are left out.
{% import 'cells/relabel.jinja' as relabel %}
create or replace table summary_rows as
select summary_rows.* replace (
    {{ relabel.experiment(changes, 'instant') | trim }} as experiment,
    {{ relabel.arm(changes) }} as arm
)
from summary_rows
{{ relabel.joined(changes) }}
