-- Do the arms' sizes fit the planned split or, with no plan, the simplest one nearby?
-- One row per experiment that it applies to.
--
-- @kind scratch
--
-- not_applicable: It has no units.
with strays as (
    select
        experiment,
        format(
            ' Left out: {:,} units in {}, which the plan gives no traffic. Find out how they got there.',
            cast(sum(units) as bigint), string_agg(arm, ' and ' order by arm)
        ) as stray_words
    from {{ ref('stray_arms') }}
    where is_switched_off
    group by experiment
),

tested as (
    select
        experiment, basis, p_value, stray_words,
        p_value >= assignment_level() as fits,
        case
            when basis is null then 'warn'
            when is_failed then 'fail'
            when not fits or stray_words is not null then 'warn'
            else 'pass'
        end as verdict,
        format(
            '{} split {}{}',
            if(phase = 0, 'Units', format('The allocation changed. From {}, units', time_words(first_time))),
            split_words(shares, units := units),
            case
                when basis is null then ', which is neither equal nor a usual split such as 2:1 or 90/10'
                when basis = 'plan' then format(' against a plan of {}', split_words(meant))
                else format(' against {}, the simplest split nearby', split_words(meant))
            end
        ) as evidence
    from {{ ref('sample_ratios') }}
    left join strays using (experiment)
)

select
    *,
    evidence || case
        when basis is null then '. It may be deliberate, or an arm lost many units: give planned_share to test it.'
        when fits and basis = 'simple'
            then '. That split is assumed: if another was meant, units were lost. Give planned_share to test it.'
        when fits then '.'
        when verdict = 'warn'
            then '. These are active units, so it may be an effect: check the split of all assigned units.'
        else
            '. Units were probably lost or misassigned, as by a redirect, a cache or a bot filter, '
            || 'or only buyers were exported: find out why'
            || if(basis = 'plan', '.', ', or give planned_share if this split was meant.')
    end || coalesce(stray_words, '') as detail
from tested
