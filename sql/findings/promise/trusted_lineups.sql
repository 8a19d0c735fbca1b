-- Which experiments do the prior, the programme's impact and the back-test learn from?
-- One row a trusted experiment and metric, in metrics that have enough of them. Declared A/A tests try no
-- idea, and an experiment whose units all have one value says nothing, so those are left out.
--
-- @kind scratch
--
-- draw: the experiment's place in a fixed random order
-- kind_number: -1 where its kind has too few experiments for a prior of its own
with usable as (
    select
        *,
        row_number() over (partition by metric order by md5(experiment)) as draw,
        count(*) over (partition by metric) as experiments,
        cast(
            case
                when kind is null or count(*) over (partition by metric, kind) < {{ settings.min_experiments }} then -1
                else dense_rank() over (partition by metric order by kind)
            end as integer
        ) as kind_number
    from {{ ref('kinded_lineups') }}
    semi join {{ ref('trusted_experiments') }} using (experiment)
    where not is_declared_aa and coalesce(average_variance, average * (1 - average)) > 0
)

select * from usable
where experiments >= {{ settings.min_experiments }}
order by lineup
