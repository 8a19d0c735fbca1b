-- Do the arms' sizes fit the planned split or, with no plan, the simplest one nearby?
-- One row an experiment. A ramp is judged by its main phase.
--
-- @kind scratch
{% import 'checks.jinja' as checks %}
with tested as (
    select
        experiment, basis, p_value,
        case when basis is null then 'warn' when p_value < assignment_level() then 'fail' else 'pass' end as verdict,
        format(
            '{} split {}{}',
            if(phase = 0, 'Units', format('The allocation changed. From {}, units', time_words(first_time))),
            split_words(shares, units := units),
            case
                when basis is null then ', far from any simple split'
                when basis = 'plan' then format(' against a plan of {}', split_words(meant))
                else format(' against {}, the simplest split nearby', split_words(meant))
            end
        ) as evidence
    from {{ ref('split_fits') }}
    left join (from {{ ref('split_changes') }} where is_ramp) using (experiment)
    where phase = coalesce(main_phase, 0)
),

judged as (
    select
        *,
        evidence || case
            when verdict = 'warn' then '. It may be deliberate, or an arm lost many units: give planned_share to test it.'
            when verdict = 'pass' then if(basis = 'simple', '. The split looks deliberate.', '.')
            else
                '. Units were probably lost or misassigned, as by a redirect, a cache or a bot filter: find out why and rerun'
                || if(basis = 'plan', '.', ', or give planned_share if this split was meant.')
        end as detail
    from tested
)

{{ checks.verdicts('sample_ratio', 'judged', 'It has no units.', false) }}
