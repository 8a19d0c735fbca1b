-- A number from 0 up to 1 that depends only on a salt and a unit's id: the first 8 hex digits of the MD5 of
-- 'salt:unit', over 2^32. Any language or warehouse can repeat it.
create macro hash_share(salt, unit) as cast(
    '0x' || left(md5(cast(salt as varchar) || ':' || cast(unit as varchar)), 8) as uinteger
) / 4294967296;

-- The arm, from 0, that a unit falls in when units are split equally. Another salt gives an independent split.
create macro hash_arm(salt, unit, arms) as cast(floor(hash_share(salt, unit) * arms) as integer);

-- A list of counts or weights, as shares of its sum.
create macro shares_of(counts) as list_transform(
    [list_sum(counts)], lambda total: list_transform(counts, lambda part: part / nullif(total, 0))
)[1];

-- How far observed shares are from planned ones: the fullest arm over the emptiest, each against its plan.
create macro split_gap(shares, plan) as list_transform(
    [list_transform(generate_series(1, len(plan)), lambda arm: (shares[arm] + 1e-12) / (plan[arm] + 1e-12))],
    lambda fills: list_max(fills) / list_min(fills)
)[1];

-- Pearson's statistic for observed shares of so many units against planned ones. It overstates the evidence
-- where an arm expects under 25, so there it is held to the likelihood ratio statistic.
create macro split_statistic(units, shares, plan) as units * least(
    list_sum(
        list_transform(
            generate_series(1, len(plan)), lambda arm: pow(shares[arm] - plan[arm], 2) / greatest(plan[arm], 1e-12)
        )
    ),
    case
        when units * list_min(plan) < 25 then 2 * abs(
            list_sum(
                list_transform(
                    generate_series(1, len(plan)),
                    lambda arm: shares[arm] * ln(greatest(shares[arm], 1e-12) / greatest(plan[arm], 1e-12))
                )
            )
        )
    end
);
