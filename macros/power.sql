-- How many standard errors the expected gap from baseline to treated lies past the critical value, upwards
-- (side 1) or downwards (side -1). A NULL variance means that both are conversion rates.
create macro power_z(baseline, variance, treated, control_units, treatment_units, critical_z, side) as (
    side * (treated - baseline)
    - critical_z * gap_error(control_units, baseline, variance, treatment_units, treated, variance)
) / sqrt(
    coalesce(variance, baseline * (1 - baseline)) / control_units
    + coalesce(variance, abs(treated * (1 - treated))) / treatment_units
);

-- The power of a two-sided test of a control against a treatment whose true lift is `lift`. A NULL variance
-- means that the baseline is a conversion rate. critical_z is 1.96 for a 5% test.
create macro power_at(baseline, variance, lift, control_units, treatment_units, critical_z) as list_transform(
    [baseline + abs(baseline) * cast(lift as double)],
    lambda treated: normal_cdf(power_z(baseline, variance, treated, control_units, treatment_units, critical_z, 1))
    + normal_cdf(power_z(baseline, variance, treated, control_units, treatment_units, critical_z, -1))
)[1];

-- The textbook detectable lift, which takes the treatment's variance to be the control's.
create macro textbook_lift(baseline, variance, control_units, treatment_units, critical_z, power) as safe_divide(
    (critical_z + normal_quantile(power))
    * gap_error(control_units, baseline, variance, treatment_units, baseline, variance),
    abs(baseline)
);

-- The units that the control needs for this power against a true lift, when the treatment has `ratio` times as many.
create macro units_needed(baseline, variance, lift, ratio, critical_z, power) as list_transform(
    [baseline + abs(baseline) * cast(lift as double)],
    lambda treated: case
        when variance is not null or treated between 0 and 1
            then pow(
                safe_divide(
                    critical_z * gap_error(1, baseline, variance, ratio, treated, variance)
                    + normal_quantile(power) * sqrt(
                        coalesce(variance, baseline * (1 - baseline))
                        + coalesce(variance, treated * (1 - treated)) / ratio
                    ),
                    treated - baseline
                ),
                2
            )
    end
)[1];

-- The size of the lift at which power_at is exactly `power`: a rise, or with direction -1 a fall. NULL where a rate
-- has no room for it. Bisection on power_z comes within the far tail's millionth, and a Newton step closes that.
create macro detectable_lift(
    baseline, variance, control_units, treatment_units, critical_z, power, direction
) as list_transform(
    {% macro z(treated, side='direction') -%}
    power_z(baseline, variance, {{ treated }}, control_units, treatment_units, critical_z, {{ side }})
    {%- endmacro %}
    list_transform(  -- noqa: LT01
        [
            {
                'wanted': normal_quantile(power),
                'most': direction * abs(baseline) * least(
                    100 * textbook_lift(baseline, variance, control_units, treatment_units, critical_z, power),
                    case
                        when variance is not null then null
                        when direction > 0 then safe_divide(1, baseline) - 1
                        else 1
                    end
                )
            }
        ],  -- noqa: PRS
        lambda search: case
            when {{ z('baseline + search.most') }} >= search.wanted
                then {
                    'wanted': search.wanted,
                    'nudge': search.most * 1e-7,
                    'treated': list_reduce(
                        list_transform(range(1, 22), lambda halvings: search.most * pow(0.5, halvings)),
                        lambda low, step: case when {{ z('low + step') }} < search.wanted then low + step else low end,
                        baseline + search.most * pow(0.5, 22)
                    )
                }
        end
    ),
    lambda near: abs(
        near.treated - baseline + near.nudge * (
            near.wanted - normal_tail({{ z('near.treated', '-direction') }}) / normal_density(near.wanted)
            - {{ z('near.treated') }}
        ) / ({{ z('near.treated + near.nudge') }} - {{ z('near.treated') }})
    ) / abs(baseline)
)[1];
