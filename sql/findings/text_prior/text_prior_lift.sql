-- Does a prior from the text pick better winners than the traffic alone?
-- One row a judge, split and share of the traffic to decide on. A NULL split is all of them together.
-- Lifts are over the experiment's average, on the rest of the traffic. Intervals are clustered by story.
--
-- @kind finding
-- @needs headline_history
--
-- selection_share: the share of the traffic that the decision sees
-- experiments: the experiments decided
-- without_text: the mean held-out lift of the arm with the best observed mean
-- with_text: that of the arm with the best posterior mean, on the same deals
-- gain: with_text less without_text
-- relative_gain: the gain as a share of without_text; NULL unless without_text is clearly positive
{% import 'deals.jinja' as deals %}
{% import 'intervals.jinja' as intervals %}
with judged as (
    from {{ ref('lineups') }}
    where lineup in (select lineup from {{ ref('text_lineups') }})
),

dealt as (
    {% for share in [0, 0.05, 0.1, 0.25, 0.5] %}
    select
        cast({{ share }} as double) as selection_share,
        lineup, experiment, direction, average_variance, luck, selected_units, held_out_means,
        -- A deal gives every arm at least one unit, which a decision on no traffic must not see.
        list_transform(selected_means, lambda mean: mean * sign({{ share }})) as seen,
        list_dot_product(held_out_units, held_out_means) / held_out_total_units as average
    from ({{ deals.dealt('judged', share) }})
    {{ 'union all' if not loop.last }}
    {% endfor %}
),

picked as (
    select
        judge, selection_share, experiment, direction, average,
        held_out_means[best_position(seen, direction, luck)] as plain_pick,
        held_out_means[
            best_position(text_posteriors(prior_lifts, prior_width, selected_units, seen, average_variance, direction), 1, luck)
        ] as text_pick
    from dealt
    inner join {{ ref('text_lineups') }} using (lineup)
    where average != 0
),

by_experiment as (
    select
        judge, selection_share, experiment,
        avg(direction * (plain_pick - average) / abs(average)) as plain,
        avg(direction * (text_pick - average) / abs(average)) as helped
    from picked
    group by judge, selection_share, experiment
),

by_story as (
    select judge, selection_share, story, split, count(*) as decided, sum(plain) as plain, sum(helped) as helped
    from by_experiment
    inner join {{ ref('headline_folds') }} using (experiment)
    inner join {{ ref('experiments') }} using (experiment)
    group by judge, selection_share, story, cube (split)
    having grouping(split) = 1 or split is not null
)

select
    judge, split, selection_share,
    cast(sum(decided) as bigint) as experiments,
    {{ intervals.ratio('without_text', 'plain', 'decided') }},
    {{ intervals.ratio('with_text', 'helped', 'decided') }},
    {{ intervals.ratio('gain', 'helped - plain', 'decided') }},
    if(without_text_low > 0 and selection_share > 0, gain / without_text, null) as relative_gain
from by_story
group by judge, split, selection_share
order by judge asc, split asc nulls first, selection_share asc
