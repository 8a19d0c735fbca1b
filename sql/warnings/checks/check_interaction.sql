-- Does the experiment interfere with another that ran on the same units?
-- One row per experiment, about its most suspect pair in `experiment_pairs`.
--
-- @kind scratch
--
-- not_applicable: It needs unit ids that it shares with a concurrent experiment.
with sides as (
    select *, unnest([experiment, other_experiment]) as side from {{ ref('experiment_pairs') }}
)

select
    side as experiment, metric,
    least(p_value * count(*) over by_side, 1) as p_value,
    if(should_not_overlap, 'warn', 'pass') as verdict,
    if(
        should_not_overlap,
        evidence || '. These two should not run together: give them separate units, or test the combinations.',
        format('Tests that share its units: {}. None interacts with it beyond chance.', count(*) over by_side)
    ) as detail
from sides
window by_side as (partition by side)
qualify row_number() over (partition by side order by sides.p_value, sides.experiment, other_experiment) = 1
