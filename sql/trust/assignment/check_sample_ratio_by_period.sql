-- Did the split between arms hold steady over time and, if not, was that a ramp or a fault?
-- One row per experiment that it applies to.
--
-- @kind scratch
--
-- not_applicable: It needs new units in two periods or more.
select
    experiment, p_value,
    case when not is_changed then 'pass' when is_ramp then 'warn' else 'fail' end as verdict,
    case
        when not is_changed then 'The split is the same in every period.'
        when is_ramp then format('A change of allocation: {}. ', story)
            || if(is_tidy, 'It looks like a ramp. ', 'Not every split is a usual one: check that each was meant. ')
            {% if settings.time_kind == 'cumulative' %}
            || 'Snapshots can''t be stratified: export results by day of entry.'
            {% else %}
            || 'Effects come from within the periods.'
            {% endif %}
        else
            if(
                phases > 1, format('The split drifted: {}.', story),
                'The split varies between periods more than chance allows.'
            )
            || ' An outage or a release probably lost units from one arm: find out why and rerun.'
    end as detail
from {{ ref('period_tests') }}
left join {{ ref('split_changes') }} using (experiment)
