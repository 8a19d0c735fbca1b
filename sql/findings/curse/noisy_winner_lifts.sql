-- What lifts would trusted winners show and keep, if every arm were as noisy as the A/A evidence says?
-- One row per lineup, kind of evidence and replicate, as in `winner_lifts`. Only for a metric with excess noise.
-- An arm of n units with dispersion d is dealt as one of n / d, so each half gets noise of its own.
--
-- @kind scratch
--
-- level: the kind of evidence
with measured as (
    select metric, evidence as level, greatest(dispersion, 1) as dispersion
    from {{ ref('excess_noise') }}
    where is_excess is not null
    qualify bool_or(is_excess) over (partition by metric)
),

trusted as (
    select lineup from {{ ref('history_lineups') }}
    semi join {{ ref('trusted_experiments') }} using (experiment)
    where has_level
),

-- A large history needs few replicates.
needed as (
    select cast(least(ceil(50000 / greatest(count(*), 1)), {{ settings.replicates }}) as integer) from trusted
),

thinned as (
    -- The thinning allows for the noise, so the bar must not allow for it again.
    select
        dealable_arms.* replace (
            greatest(round(units / measured.dispersion), 2) as units,
            critical_z / sqrt(noise_factors.dispersion) as critical_z
        ),
        level
    from {{ ref('dealable_arms') }}
    semi join trusted using (lineup)
    inner join measured using (metric)
    inner join {{ ref('noise_factors') }} using (metric)
),

{{ deals.scored('thinned', [0.5], '(from needed)', keys='lineup, level') }}

select lineup, level, {{ deals.lifts }} from scored
