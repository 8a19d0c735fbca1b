-- Adds up the rows of `summary_rows` that differ only in the letter case of their arm, under the name that it keeps.
create table pooled_rows as
with spelled as (
    select *, first(arm order by arm) over cell as first_arm, count(distinct arm) over cell as spellings
    from summary_rows
    where (experiment, lower(arm)) in (
{% for experiment, arm in arms %}
        ({{ experiment | literal }}, lower({{ arm | literal }})){{ ',' if not loop.last }}
{% endfor %}
    )
    window cell as (partition by experiment, lower(arm), metric, instant, segment)
),

versions as (
    select distinct experiment, first_arm, arm, metric, instant, segment, units, mean, variance
    from spelled
    where spellings > 1 and units > 0
)

select
    experiment, lower(first_arm) as lower_arm, metric, instant, segment,
    sum(units) as all_units,
    pooled_mean(units, mean) as all_mean,
    pooled_covariance(units, mean, mean, variance) as all_variance
from versions
group by experiment, first_arm, metric, instant, segment
-- Two versions of one spelling are a conflict, which an audit refuses.
having count(*) = count(distinct arm);

update summary_rows set units = all_units, mean = all_mean, variance = all_variance, third_moment = null
from pooled_rows
where
    (summary_rows.experiment, lower(arm), summary_rows.metric, summary_rows.instant, summary_rows.segment)
    is not distinct from
    (pooled_rows.experiment, lower_arm, pooled_rows.metric, pooled_rows.instant, pooled_rows.segment);

drop table pooled_rows;
