-- What shares of treatments win, do nothing and lose: as reported, and in truth?
-- One row per metric and outcome, over the trusted experiments. With no control, each arm is set against the average.
--
-- @kind finding
-- @needs trusted_history
--
-- outcome: win, flat or loss
-- treatments: those counted
-- reported_share: by the readout; flat is not significant
-- estimated_share: under each experiment's prior; flat is a true lift within the margin. Its interval is
--   that of the prior's own doubt
-- margin: the smallest lift that this history could tell from none
with treatments as materialized (
    select
        metric, lineup,
        count(*) as treatments,
        count_if(is_significant and is_improvement) as wins,
        count_if(is_significant and not is_improvement) as losses
    from {{ ref('comparisons') }}
    inner join {{ ref('trusted_lineups') }} using (experiment, metric)
    where p_value is not null
    group by all
),

reported as (
    select metric, cast(sum(treatments) as bigint) as treatments, sum(wins) as wins, sum(losses) as losses
    from treatments
    group by metric
),

components as (
    from {{ ref('rival_priors') }}
    union all by name
    from {{ ref('priors') }}
),

-- A long history is judged by 1,000 of its experiments.
sampled as (
    select
        lineup, metric, has_control, started, team, treatments,
        if(kind_number < 0, null, kind) as kind,
        greatest(abs(average), 3 * sqrt(mean_of(pow(steady_error, 2)) / arms)) as level,
        sqrt(2 * mean_of(pow(steady_error, 2)) * total_units / planned_units) / level as lift_error,
        -- An arm's gap to the average is narrower than its gap to another arm.
        if(has_control, 1, sqrt((1 - 1 / arms) / 2)) as narrowing
    from {{ ref('trusted_lineups') }}
    inner join treatments using (metric, lineup)
    inner join {{ ref('steady_arms') }} using (lineup)
    where draw <= 1000
    group by
        lineup, metric, has_control, started, team, treatments, kind_number, kind, average, arms, total_units,
        planned_units
),

moved as (
    select
        sampled.metric, rival,
        weight * treatments as weight,
        prior_stretch_at(prior_row, level, lift_error, started, team) as stretch,
        if(has_control, centre + prior_tilt_at(prior_row, started, team) * spread, 0) * stretch as centre,
        narrowing * spread * stretch + 1e-12 as spread
    from sampled
    inner join components as prior_row
        on sampled.metric = prior_row.metric and sampled.kind is not distinct from prior_row.kind
),

estimated as (
    select
        metric, rival, margin,
        {% for outcome, side in [('win', 1), ('loss', -1)] %}
        weighted_mean(normal_cdf(({{ side }} * centre - margin) / spread), weight) as {{ outcome }},
        {% endfor %}
        1 - win - loss as flat
    from moved
    inner join (select distinct metric, resolution as margin from {{ ref('priors') }}) using (metric)
    group by metric, rival, margin
),

doubted as (
    select
        metric, outcome, margin,
        any_value(share) filter (where rival is null) as estimated_share,
        {{ priors.doubt('if(rival is null, null, share)') }} as doubt
    from estimated
    unpivot (share for outcome in (win, flat, loss))
    group by metric, outcome, margin
)

select
    metric, outcome, treatments,
    case outcome when 'win' then wins when 'loss' then losses else treatments - wins - losses end
    / treatments as reported_share,
    estimated_share,
    greatest(estimated_share - doubt, 0) as estimated_share_low,
    least(estimated_share + doubt, 1) as estimated_share_high,
    margin
from doubted
inner join reported using (metric)
order by metric, list_position(['win', 'flat', 'loss'], outcome)
