-- Which split was meant, and do the counts fit it?
-- One row per row of `phase_splits`. The whole experiment is tested against its plan, if it has one. One phase of
-- a ramp may have been meant to have another split.
-- A split is one value here, a list of shares, because it is matched as a whole against others.
--
-- @kind scratch
--
-- basis: plan, equal, or simple (an unequal split such as 2:1 or 90/10); NULL if it is far from them all
-- meant: the shares that basis gives
-- p_value: of the counts against those
{% set round_shares = [0.01, 0.02, 0.05, 0.1, 0.2, 0.25, 1 / 3, 0.5, 2 / 3, 0.75, 0.8, 0.9, 0.95, 0.98, 0.99] %}
with open as (
    select
        *,
        -- An arm can be switched off for a phase, but nobody plans one that never gets a unit.
        shares_of(list_transform(shares, lambda share: cast(phase = 0 or share > 0 as double))) as equal,
        list_transform(shares, lambda share: round(100 * share)) as percents
    from {{ ref('phase_splits') }}
    where phase > 0 or plan is null
),

rounded as (
    -- Platforms that take whole percents run 34/33/33. A very large test can also hit 35/35/30 too exactly for a fault.
    select experiment, phase, 'simple' as basis, shares_of(percents) as meant
    from open
    where list_sum(percents) = 100
        and split_p(units, shares, equal) < assignment_level()
        and split_statistic(units, shares, meant) < split_statistic(units, shares, equal)
        and (
            list_max(percents) - list_min(percents) = 1
            or (
                units >= 500000
                and list_max(list_transform(percents, lambda it: it % 5)) = 0
                and split_p(units, shares, meant) >= assignment_level()
            )
        )
),

obvious as (
    select * from rounded
    union all
    select experiment, phase, 'plan' as basis, plan as meant from {{ ref('phase_splits') }}
    where phase = 0 and plan is not null
    {% for basis in ['plan', 'equal'] %}
    union all
    select experiment, phase, '{{ basis }}' as basis, {{ basis }} as meant from open
    where {{ basis }} is not null and (
        split_gap(shares, {{ basis }}) <= largest_fault()
        or split_p(units, shares, {{ basis }}) >= assignment_level()
        or (phase = 0 and list_min(shares) = 0)
    )
    {% endfor %}
),

unequal as (
    select * from open anti join obvious using (experiment, phase)
),

candidates as (
    -- One arm has a round share, and the others split the rest.
    select
        experiment, phase, units, shares,
        list_transform(
            generate_series(1, len(shares)),
            lambda arm: if(arm = odd, round_share, (1 - round_share) / (len(shares) - 1))
        ) as meant
    from unequal
    cross join generate_series(1, len(shares)) as odd_arms (odd)
    cross join unnest({{ round_shares | literal }}) as round_shares (round_share)
    where list_max(meant) > 1.9 * list_min(meant)
    union all
    -- Every arm is a small multiple of the smallest.
    select
        experiment, phase, units, shares,
        shares_of(list_transform(shares, lambda share: least(round(share / list_min(shares)), 4))) as meant
    from unequal
    where list_min(shares) > 0
),

chosen as (
    select experiment, phase, basis, meant from obvious
    qualify row_number() over (partition by experiment, phase order by basis != 'plan', basis != 'simple') = 1
    union all
    select experiment, phase, 'simple' as basis, arg_min(meant, (split_statistic(units, shares, meant), meant)) as meant
    from candidates
    -- A candidate that the counts miss is still taken as meant if it is close, unless they fit a split in steps of 5%.
    -- Otherwise a deliberate 70/30 or 65/35 would be taken for a broken 2:1.
    where split_p(units, shares, meant) >= assignment_level() or (
        split_gap(shares, meant) <= 1.15
        and split_p(units, shares, shares_of(list_transform(shares, lambda share: round(20 * share))))
        < assignment_level()
    )
    group by experiment, phase
)

select
    experiment, phase, first_time, units, shares, basis, meant,
    plan is not null as has_plan,
    if(meant is null, null, split_p(units, shares, meant)) as p_value
from {{ ref('phase_splits') }}
left join chosen using (experiment, phase)
