-- Does a prior from the text pick better winners than the traffic alone?
-- One row per judge, split and share of the traffic to decide on. A NULL split is all of them together.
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
with by_story as (
    select judge, selection_share, story, split, count(*) as decided, total(plain) as plain, total(helped) as helped
    from {{ ref('text_picks') }}
    inner join {{ ref('lineups') }} using (lineup)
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
