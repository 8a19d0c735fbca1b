{% from 'traits.jinja' import numbers, team_lists %}
-- A table like `priors`, with a value that changes nothing in each column that it lacks.
create macro whole_priors(prior_table) as table
with padded as (
    -- A table named by a parameter need not exist yet when the macro is made.
    select * from query_table(prior_table)
    union all by name
    select
{% for name in numbers %}
        cast(null as double) as {{ name }},
{% endfor %}
{% for name in team_lists %}
        cast(null as double[]) as {{ name }},
{% endfor %}
        cast(null as varchar[]) as teams,
        cast(null as varchar[]) as known_kinds
    where false
)

select
    * replace (
{% for name, neutral in numbers.items() %}
        coalesce({{ name }}, {{ neutral }}) as {{ name }},
{% endfor %}
{% for name in team_lists %}
        coalesce({{ name }}, []) as {{ name }},
{% endfor %}
        coalesce(teams, []) as teams
    )
from padded;

-- How many times larger lifts are at this baseline than at the history's typical one.
create macro prior_stretch(baseline, typical_baseline, elasticity) as pow(
    least(greatest(abs(baseline) / typical_baseline, 1 / 8), 8), elasticity
);

-- The years from the middle of a prior's history to a date, which is kept within it. No date counts as the newest.
create macro prior_years(prior_row, started) as (
    least(
        greatest(coalesce(cast(started as date) - date '1970-01-01', prior_row.last_day), prior_row.first_day),
        prior_row.last_day
    )
    - (prior_row.first_day + prior_row.last_day) / 2
) / 365.25;

-- A team's place in the lists of a row of `priors`; NULL for one that it does not tell apart.
create macro prior_team(prior_row, team) as list_position(prior_row.teams, lower(trim(cast(team as varchar))));

-- How many times larger an experiment's lifts are than those in a row of `priors`. lift_error is the standard error
-- of one of them, at the planned size.
create macro prior_stretch_at(prior_row, baseline, lift_error, started, team) as
prior_stretch(baseline, prior_row.typical_baseline, prior_row.elasticity)
* pow(lift_error / prior_row.typical_error, prior_row.size_power)
* greatest(exp(prior_row.trend * prior_years(prior_row, started)), 1 / 4)
* coalesce(list_extract(prior_row.team_stretches, prior_team(prior_row, team)), 1);

-- How far an experiment moves the centre of a row of `priors`, in that row's spreads.
create macro prior_tilt_at(prior_row, started, team) as prior_row.drift * prior_years(prior_row, started)
+ coalesce(list_extract(prior_row.team_tilts, prior_team(prior_row, team)), 0);

-- The standard error of a conversion rate that does not move with its own luck: that of the experiment's pooled
-- rate, giving way to the arm's own as the gap between them passes twelve standard errors.
create macro steady_rate_error(rate, units, pooled) as list_transform(
    [pooled + (rate - pooled) / (1 + pow(144 * pooled * (1 - pooled) / (units * pow(rate - pooled, 2) + 1e-30), 2))],
    lambda steady: sqrt(steady * (1 - steady) / units)
)[1];

-- The standard error that the prior's likelihood gives an arm. With a NULL variance the mean is a conversion rate.
-- An arm whose units all have one value borrows the largest variance in its experiment.
create macro steady_error(units, mean, variance, largest_variance, pooled_rate) as case
    when variance is null then steady_rate_error(mean, units, pooled_rate)
    else sqrt(coalesce(nullif(variance, 0), largest_variance) / units)
end;

-- What a lift multiplies the metric by, with a floor so that it has a logarithm.
create macro growth(direction, lift) as greatest(1 + direction * lift, 0.01);

-- The lift that a sum of ln(1 + lift) comes to; NULL where that is too large for a double.
create macro compounded(log_total) as case when log_total < 700 then exp(log_total) - 1 end;

-- ln(sum(exp(x))) over a list, without overflow.
create macro log_sum_exp(logs) as list_transform(
    [list_max(logs)], lambda peak: peak + ln(list_sum(list_transform(logs, lambda it: exp(it - peak))))
)[1];

-- The chance that a lift is at most x, by Fieller's argument, from the normal parts of a posterior.
-- A part with no effect has a lift of exactly zero, however uncertain its baseline.
create macro lift_cdf(parts, x) as list_sum(
    list_transform(
        parts,
        lambda part: part.weight * case
            when part.gap_variance > 1e-24 then normal_cdf(
                (x * abs(part.reference) - part.gap) / sqrt(
                    greatest(
                        part.gap_variance
                        + x * (x * part.reference_variance - 2 * sign(part.reference) * part.covariance),
                        1e-24
                    )
                )
            )
            when x >= 0 then 1
            else 0
        end
    )
);

-- The two ends of a lift's 95% interval, by bisection on a scale that is fine near zero.
create macro lift_interval(posterior) as list_transform(
    [posterior],
    lambda parts: list_transform(
        [0.025, 0.975],
        lambda chance: round(
            sinh(
                list_reduce(  -- noqa: LT01
                    cast(range(1, 33) as double[]),  -- noqa: PRS
                    lambda guess, step: guess + case
                        when lift_cdf(parts, sinh(guess)) < chance then 8
                        else -8
                    end / pow(2, step),
                    0e0
                )
            ),
            8
        )
    )
)[1];

-- The low end of a promise, or NULL where it has no bound: lift_interval stops at sinh(8), which is just over 1,490.
-- What is never negative can't fall by more than all of it.
create macro bounded_low(lift, is_rate) as case when is_rate and lift < -1 then -1 when lift > -1490 then lift end;

-- The high end of a promise, or NULL where it has no bound, as for bounded_low.
create macro bounded_high(lift) as case when lift < 1490 then lift end;
