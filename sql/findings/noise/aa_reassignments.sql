-- How often does a test find a difference when the real units are re-assigned at random to two equal arms?
-- One row per metric, from unit rows. Each re-assignment hashes the buckets of `unit_buckets` with a new salt.
--
-- @kind finding
-- @needs unit_level
--
-- experiments: those whose units were re-assigned
-- reassignments: the A/A tests run
-- false_positive_rate: the share of them that were significant at alpha, which it should match
-- is_inflated: the whole interval of that rate is above alpha by a quarter, which chance seldom does
with salts as (
    select salt, bucket, hash_arm(concat({{ settings.seed }}, ' ', salt), bucket, 2) as side
    from range(1000) as buckets (bucket)
    cross join range(
        (select if(count(*) = 0, 0, 1000 // count(distinct experiment)) from {{ ref('unit_buckets') }})
    ) as salts (salt)
),

sides as (
    select
        experiment, metric, salt, side,
        safe_divide(total(unit_buckets.total), total(base)) as level,
        (total(squares) - 2 * level * total(products) + level * level * total(base_squares))
        / nullif(pow(total(base), 2), 0) * sum(units) / (sum(units) - 1) as noise,
        sum(units) as size
    from {{ ref('unit_buckets') }}
    inner join salts using (bucket)
    group by experiment, metric, salt, side
    having size > 1
),

tests as (
    select
        experiment, metric,
        (max(level) - min(level)) / sqrt(sum(noise))
        > t_quantile(1 - {{ settings.alpha | literal }} / 2, sum(size) - 2) as is_significant
    from sides
    group by experiment, metric, salt
    having count(noise) = 2 and sum(noise) > 0
),

rates as (
    select
        metric,
        count(distinct experiment) as experiments,
        count(*) as reassignments,
        avg(cast(is_significant as integer)) as false_positive_rate,
        -- Re-using an experiment's 1,000 buckets adds the noise of about 1,800 tests.
        1 / (1 / reassignments + 1 / (1800 * experiments)) as worth
    from tests
    group by metric
)

select
    * exclude (worth),
    wilson_limit(false_positive_rate, worth, -1.959964) as false_positive_rate_low,
    wilson_limit(false_positive_rate, worth, 1.959964) as false_positive_rate_high,
    false_positive_rate_low > 1.25 * {{ settings.alpha | literal }} as is_inflated
from rates
order by metric
