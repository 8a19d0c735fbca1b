-- Were tests stopped when they reached significance, or are flat ones missing from the record?
-- One row per metric, over its trusted experiments. Either biases a split of the traffic, because both of its halves
-- then share the luck that ended the test or kept it in the record.
--
-- @kind finding
--
-- experiments: the experiments behind the row
-- just_over: those that are significant by under 0.4 standard errors
-- just_under: those that miss by as little
-- cut_short: those that ended with under 90% of their planned_units; NULL if none has a plan
-- cut_short_significant: those of them that are significant
-- prob_stopped: the chance that tests were stopped for their results
-- prob_missing: the chance that flat tests are missing
-- win_worth: what a significant win counts for in the prior, beside a flat test; under 1 where those may be missing
-- loss_worth: the same for a significant loss
-- cause: stopped or missing, whichever is likelier, where the chance of neither is under 5%. Else stopped, if the
--   lead metric's experiments were, and most of this metric's are among them. Else NULL
with marked as (
    select
        *,
        past_threshold as past,
        case when has_plan then total_units < 0.9 * planned_units end as is_short
    from {{ ref('tried_lineups') }}
),

counts as (
    select
        metric,
        count(*) as experiments,
        count(*) filter (where past > 0 and past < 0.4) as just_over,
        count(*) filter (where past <= 0 and past > -0.4) as just_under,
        count(is_short) as planned,
        cast(sum(cast(is_short as integer)) as bigint) as cut_short,
        cast(sum(cast(is_short and past > 0 as integer)) as bigint) as cut_short_significant,
        -- A test that is cut short for no reason is less often significant than the rest, not more.
        likelihood_z(
            nullif(cut_short, 0), cut_short_significant / cut_short,
            nullif(planned - cut_short, 0), count(*) filter (where not is_short and past > 0) / (planned - cut_short)
        ) as short_z,
        case
            when short_z > 0 then short_z * short_z / 2 - 1
            when planned > 0.8 * experiments and cut_short < 0.02 * planned then -6
            else 0
        end as plan_evidence
    from marked
    group by metric
),

-- A story is true of wins and losses alike, or of wins alone.
stories as (
    select
        metric, wins.cause, wins.strength,
        losses.strength as loss_strength,
        wins.fit + losses.fit + ln(wins.odds) + if(wins.cause = 'none', 0, ln(0.5))
        + if(wins.cause = 'stopped', plan_evidence, 0) as log_odds
    from (from {{ ref('threshold_fits') }} where is_win) as wins
    inner join (from {{ ref('threshold_fits') }} where not is_win) as losses using (metric)
    inner join counts using (metric)
    where losses.cause = 'none' or (losses.cause = wins.cause and losses.strength = wins.strength)
),

chances as (
    select *, exp(log_odds - log_sum_exp(list_sort(list(log_odds) over (partition by metric)))) as chance from stories
),

judged as (
    select
        metric,
{% for cause in ['stopped', 'missing'] %}
        least(total(if(cause = '{{ cause }}', chance, 0)), 1) as prob_{{ cause }},
{% endfor %}
        exp(-total(if(cause = 'missing', chance * ln(strength), 0))) as win_worth,
        exp(-total(if(cause = 'missing', chance * ln(loss_strength), 0))) as loss_worth,
        case
            when prob_stopped + prob_missing > 0.95 then if(prob_stopped > prob_missing, 'stopped', 'missing')
        end as own_cause
    from chances
    group by metric
),

stopped_on_lead as (
    select experiment from marked
    inner join {{ ref('metrics') }} using (metric)
    inner join judged using (metric)
    where position = 1 and own_cause = 'stopped'
),

sharing as (
    select metric, 2 * count_if(experiment in (from stopped_on_lead)) > count(*) as shares_stops from marked
    group by metric
)

select
    metric, experiments, just_over, just_under, cut_short, cut_short_significant,
    prob_stopped, prob_missing, win_worth, loss_worth,
    coalesce(own_cause, if(shares_stops, 'stopped', null)) as cause
from counts
inner join judged using (metric)
inner join sharing using (metric)
order by metric
