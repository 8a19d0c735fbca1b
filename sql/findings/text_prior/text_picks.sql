-- What does an arm earn on held-out traffic when it is picked with a judge's prior, and when by the traffic alone?
-- One row per judge, lineup and selection share, with means over replicates. Lifts are over the held-out average.
--
-- @kind scratch
--
-- plain: the lift of the arm with the best observed estimate
-- helped: the lift of the arm with the best posterior
{% set shares = [0, 0.05, 0.1, 0.25, 0.5] %}
with judged as (
    select * from {{ ref('dealable_arms') }}
    semi join {{ ref('text_prior_arms') }} using (lineup)
),

-- The same deals are made twice: for each lineup's averages, and then for each arm.
{{ deals.scored('judged', shares) }},

-- A deal gives every arm at least one unit, which a decision on no traffic must not see.
averages as (
    select
        lineup, selection_share, replicate, held_out_average,
        selected_average * sign(selection_share) as seen_average
    from picked
),

with_priors as materialized (
    select judged.*, judge, prior_lift, prior_width, average_variance, selection_share
    from judged
    inner join {{ ref('lineups') }} using (lineup)
    inner join {{ ref('text_prior_arms') }} using (lineup, position)
    cross join unnest({{ shares }}) as shares (selection_share)
),

{{ deals.dealt('with_priors', 'selection_share') }},

seen as (
    select *, selected_estimate * sign(selection_share) as seen_estimate from dealt
),

scores as (
    select
        judge, lineup, selection_share, replicate, position, key,
        direction * (held_out_estimate - held_out_average) / abs(held_out_average) as held_out_lift,
        direction * (seen_estimate - seen_average) as observed,
        text_posterior(
            prior_lift, prior_width, direction, family, selected_units, seen_estimate, seen_average, average_variance
        ) as posterior
    from seen
    inner join averages using (lineup, selection_share, replicate)
    where held_out_average != 0
),

picks as (
    select
        judge, lineup, selection_share,
        arg_max(held_out_lift, standing(observed, key, position, replicate)) as plain,
        arg_max(held_out_lift, standing(posterior, key, position, replicate)) as helped
    from scores
    group by judge, lineup, selection_share, replicate
)

select
    judge, lineup,
    cast(selection_share as double) as selection_share,
    mean_of(plain) as plain,
    mean_of(helped) as helped
from picks
group by judge, lineup, selection_share
