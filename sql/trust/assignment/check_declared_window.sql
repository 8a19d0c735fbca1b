-- Did the experiment start in a window that its source or the settings declare bad?
-- One row per experiment.
--
-- @kind view
{% import 'checks.jinja' as checks %}
with judged as (
    select
        experiment,
        if(in_bad_window, 'fail', 'pass') as verdict,
        null as p_value,
        if(
            in_bad_window,
            'It started in a window declared bad, when assignment was not random: leave it out of causal work.',
            'It started outside the windows declared bad.'
        ) as detail
    from {{ ref('experiments') }}
    where in_bad_window or (started is not null and (select bool_or(in_bad_window) from {{ ref('experiments') }}))
)

{{ checks.verdicts('declared_window', 'judged', 'It has no date, or no window declared bad holds any test.', false) }}
