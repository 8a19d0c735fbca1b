-- Were tests stopped when they reached significance, or are flat ones missing from the record?
-- One row per metric, over its trusted experiments. Either biases a split of the traffic, because both of its halves
-- then share the luck that ended the test or kept it in the record.
--
-- @kind finding
--
-- threshold: the z-score that the team seems to have gone by; that of alpha, unless a cause is named
-- experiments: the experiments behind the row
-- significant: those whose result is past the threshold, in either direction
-- just_over: those that are past it by under 0.4 standard errors
-- just_under: those that miss by as little
-- prob_stopped: the chance that tests were stopped for their results
-- prob_missing: the chance that flat tests are missing
-- win_worth: what a significant win counts for in the prior, beside a flat test; under 1 where those may be missing
-- loss_worth: the same for a significant loss
-- cause: stopped or missing, whichever is likelier, where the chance of neither is under 5%. Else NULL
-- is_inherited: the cause is that most of these experiments were stopped for their results on the lead metric
with stories as (
    -- A story is true of wins and losses alike, or of wins alone.
    select
        metric, threshold, wins.cause, wins.strength,
        losses.strength as loss_strength,
        wins.fit + losses.fit + ln(wins.odds / 2) + if(wins.cause = 'stopped', plan_evidence, 0) as log_odds
    from (from {{ ref('threshold_fits') }} where is_win and cause != 'none' and odds > 0) as wins
    inner join (from {{ ref('threshold_fits') }} where not is_win) as losses using (metric, threshold)
    inner join {{ ref('plan_shortfalls') }} using (metric)
    where losses.cause = 'none' or (losses.cause = wins.cause and losses.strength = wins.strength)
),

-- That nothing is wrong has log odds of zero.
chances as (
    select *, exp(log_odds - log_sum_exp(list_sort(list(log_odds) over (partition by metric)) || [0e0])) as chance
    from stories
),

judged as (
    select
        metric,
{% for cause in ['stopped', 'missing'] %}
        least(total(if(cause = '{{ cause }}', chance, 0)), 1) as prob_{{ cause }},
{% endfor %}
        -- In a stopped history the significant results hold most of the evidence, so that chance counts twice.
        exp((prob_stopped - 1) * total(if(cause = 'missing', chance * ln(strength), 0))) as win_worth,
        exp((prob_stopped - 1) * total(if(cause = 'missing', chance * ln(loss_strength), 0))) as loss_worth,
        case
            when prob_stopped + prob_missing > 0.95 then if(prob_stopped > prob_missing, 'stopped', 'missing')
        end as own_cause,
        if(own_cause is null, {{ effects.naive_z() }}, arg_max(threshold, (chance, threshold))) as threshold
    from chances
    group by metric
),

stopped_on_lead as (
    select experiment from {{ ref('tried_lineups') }}
    inner join {{ ref('metrics') }} using (metric)
    inner join judged using (metric)
    where position = 1 and own_cause = 'stopped'
),

counts as (
    select
        metric,
        count(*) as experiments,
        count(*) filter (where abs(top_z) > threshold) as significant,
        count(*) filter (where abs(top_z) > threshold and abs(top_z) < threshold + 0.4) as just_over,
        count(*) filter (where abs(top_z) <= threshold and abs(top_z) > threshold - 0.4) as just_under,
        2 * count_if(experiment in (from stopped_on_lead)) > count(*) as shares_stops
    from {{ ref('tried_lineups') }}
    inner join judged using (metric)
    group by metric
)

select
    metric, threshold, experiments, significant, just_over, just_under, cut_short, cut_short_significant,
    prob_stopped, prob_missing, win_worth, loss_worth,
    coalesce(own_cause, if(shares_stops, 'stopped', null)) as cause,
    own_cause is null and shares_stops as is_inherited
from counts
inner join judged using (metric)
inner join {{ ref('plan_shortfalls') }} using (metric)
order by metric
