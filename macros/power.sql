-- The power of a two-sided test of a control against a treatment whose true lift is `lift`. A NULL variance
-- means that the baseline is a conversion rate. critical_z is 1.96 for a 5% test.
create macro power_at(baseline, variance, lift, control_units, treatment_units, critical_z) as list_transform(
    [baseline + abs(baseline) * lift],
    lambda treated: list_sum(
        list_transform(
            [treated - baseline, baseline - treated],
            lambda gap: normal_cdf(
                (gap - critical_z * gap_error(1.0 * control_units, baseline, variance, treatment_units, treated, variance))
                / sqrt(
                    coalesce(variance, baseline * (1 - baseline)) / control_units
                    + coalesce(variance, abs(treated * (1 - treated))) / treatment_units
                )
            )
        )
    )
)[1];

-- The textbook detectable lift, which takes the treatment's variance to be the control's.
create macro textbook_lift(baseline, variance, control_units, treatment_units, critical_z, power) as safe_divide(
    (critical_z + normal_quantile(power))
    * sqrt(coalesce(variance, baseline * (1 - baseline)) * (1 / control_units + 1 / treatment_units)),
    abs(baseline)
);

-- The units that the control needs for this power against a true lift, when the treatment has `ratio` times as many.
create macro units_needed(baseline, variance, lift, ratio, critical_z, power) as list_transform(
    [baseline + abs(baseline) * lift],
    lambda treated: case
        when variance is not null or treated between 0 and 1
            then pow(
                safe_divide(
                    critical_z * gap_error(cast(1 as double), baseline, variance, ratio, treated, variance)
                    + normal_quantile(power) * sqrt(
                        coalesce(variance, baseline * (1 - baseline)) + coalesce(variance, treated * (1 - treated)) / ratio
                    ),
                    treated - baseline
                ),
                2
            )
    end
)[1];

-- The size of the lift at which power_at is exactly `power`: a rise, or with direction -1 a fall.
-- NULL where a rate has no room for it. Found by bisection.
create macro detectable_lift(baseline, variance, control_units, treatment_units, critical_z, power, direction) as  -- noqa: PRS
list_transform(
    [
        least(
            100 * textbook_lift(baseline, variance, control_units, treatment_units, critical_z, power),
            case when variance is null then if(direction > 0, safe_divide(1, baseline) - 1, 1) end
        )
    ],
    lambda most: case
        when power_at(baseline, variance, direction * most, control_units, treatment_units, critical_z) >= power
            then list_reduce(
                list_transform(range(1, 41), lambda halvings: most / pow(2, halvings)),
                lambda low, step: low + step * cast(
                    power_at(baseline, variance, direction * (low + step), control_units, treatment_units, critical_z)
                    < power as integer
                ),
                cast(0 as double)
            )
    end
)[1];
