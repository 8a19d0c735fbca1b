-- Which experiments shared units while they ran, and which of those should not run together?
-- One row per pair, in the order of their names.
--
-- @internal
--
-- other_experiment: the second of the pair
-- shared_units: the units in both
-- metric: the metric with the strongest evidence of an interaction; NULL if the evidence is about assignment
-- p_value: of the strongest evidence that one's effect, or its split, depends on the other's arm; corrected for
--   the arms and metrics examined
-- should_not_overlap: the evidence is a discovery, with the false discovery rate over pairs held at alpha
-- evidence: what was seen
with crossed as (
    -- A ramp in one experiment would tie its arms to the dates of the other's.
    select *, other_arm as level, 0 as phase from {{ ref('shared_units') }}
    anti join {{ ref('split_changes') }} using (experiment)
    -- These tests count units, which are not independent within a cluster.
    where experiment not in (from {{ ref('clustered_experiments') }})
        and other_experiment not in (from {{ ref('clustered_experiments') }})
),

sizes as (
    select experiment, other_experiment, arm, other_arm, max(units) as units
    from crossed
    group by all
),

{{ contrasts.uneven_effects('crossed', 'experiment, other_experiment, metric') }},

{{ checks.uneven_splits('sizes', 'other_arm', keys='experiment, other_experiment') }},

sharing as (
    select experiment, other_experiment, sum(units) as shared_units from sizes group by all
),

tests as (
    select
        experiment, other_experiment, metric, arm, p_value,
        format(
            'In {}, arm {} moves {} by {} among units in arm {} of {}, and by {} in arm {}',
            experiment, arm, metric, best_effect, best_level, other_experiment, worst_effect, worst_level
        ) as evidence
    from uneven_effects
    union all by name
    select
        experiment, other_experiment, p_value,
        format('A unit''s arm in {} predicts its arm in {}, as if they shared a salt', other_experiment, experiment)
            as evidence
    from uneven_splits
),

sorted as (
    select *, least(experiment, other_experiment) as one, greatest(experiment, other_experiment) as other
    from tests
    inner join sharing using (experiment, other_experiment)
),

{{ checks.discoveries('sorted', 'experiment, metric, arm', of='one, other') }}

select
    one as experiment,
    other as other_experiment,
    cast(shared_units as bigint) as shared_units,
    metric, p_value,
    is_discovery as should_not_overlap,
    evidence
from discoveries
order by one, other
