-- What kind of test is each lineup, and in which fold is it scored?
-- One row an experiment and metric, as in `lineups`.
--
-- @kind view
--
-- kind: the kind of test that the input gives or, failing that, what varied
-- fold: priors that are scored on this experiment are fitted on the other folds
-- average: the mean of all the experiment's units
{% import 'priors.jinja' as priors %}
select
    lineups.*,
    nullif(coalesce(experiments.kind, varied), '') as kind,
    fold_of(experiment, {{ priors.folds }}) as fold,
    list_dot_product(units, means) / total_units as average,
    started,
    is_declared_aa
from {{ ref('lineups') }} as lineups
inner join {{ ref('experiments') }} as experiments using (experiment)
