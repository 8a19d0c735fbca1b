-- What does an experiment's result rest on that a reader would not expect? It is said beside the result.
-- One row per experiment with an assumed split, or with clusters.
--
-- @kind view
with sentences as (
    select
        experiment,
        format('With no plan given, a {} split is assumed to be what was meant.', split_words(meant)) as words
    from {{ ref('split_fits') }}
    anti join (from {{ ref('split_changes') }} where is_ramp) using (experiment)
    where phase = 0 and basis = 'simple'
    union all
    select experiment, format('Tests count the {:,} clusters that were randomised, not their units.', clusters) as words
    from {{ ref('experiment_clusters') }}
    where clustered_units is not null
)

select experiment, string_agg(words, ' ' order by words) as premises
from sentences
group by experiment
