-- Does an experiment have several controls, or does the control setting name no arm?
-- One row per fault.
--
-- @kind audit
select
    format(
        'Experiment {} has several controls: {}. Mark only one, or name it with --control.',
        experiment, string_agg(arm, ', ' order by arm)
    ) as message
from {{ ref('arm_labels') }}
where is_control
group by experiment
having count(*) > 1
{% if settings.control is not none %}
union all
select
    format(
        'No arm is named ''{}'', so it can''t be the control. Arms include: {}.',
        {{ settings.control | literal }}, array_to_string(list_sort(list(distinct arm))[:10], ', ')
    ) as message
from {{ ref('arm_labels') }}
having not bool_or(lower(arm) = lower(tidy_text({{ settings.control | literal }})))
{% endif %}
order by message
