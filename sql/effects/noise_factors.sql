-- How much noisier than sampling alone do the declared A/A tests show each metric to be?
-- One row per metric. An A/A test whose sample ratio fails is left out.
--
-- @internal
--
-- experiments: the declared A/A tests used
-- statistic: the sum of their chi-squares against sampling alone, each capped; 0 with none
-- freedom: its degrees of freedom; 0 with none
-- dispersion: what the readout multiplies its variances by. It is at least 1, and exactly 1 with no A/A test
-- is_material: the dispersion is large enough for the readout to mention it
with declared as (
    select
        metric, statistic, freedom,
        count(*) over by_metric as tests,
        median(statistic / freedom) over by_metric as typical
    from {{ ref('alike_arms') }}
    anti join (from {{ ref('sample_ratios') }} where is_failed) using (experiment)
    where evidence = 'declared_aa' and statistic is not null
    window by_metric as (partition by metric)
),

-- One broken test must not speak for the platform. With two arms the cap is at z = 3.5, and at any number of arms it
-- takes off 1% of a true dispersion of 1.5, and under 8% of one of 3. It rises where most tests are noisy. Past
-- z = 5 a test is broken, not noisy, and is left to its own warning.
capped as (
    select
        metric, freedom,
        if(tests >= 3, greatest(typical, 1), 1) as room,
        least(declared.statistic, (3 * freedom + 9) * room) as statistic
    from declared
    where declared.statistic < (3 * freedom + 22) * room
),

totals as (
    select
        metric,
        count(freedom) as experiments,
        coalesce(total(statistic), 0) as statistic,
        cast(coalesce(sum(freedom), 0) as bigint) as freedom
    from {{ ref('metrics') }}
    left join capped using (metric)
    group by metric
)

select *, shrunk_dispersion(statistic, freedom) as dispersion, dispersion >= 1.1 as is_material
from totals
order by metric
