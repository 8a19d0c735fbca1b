-- Which experiments are analysed?
-- One row per experiment.
--
-- @audit unknown_experiments
--
-- started: its first day, as given or as its earliest date
-- kind: the kind of experiment, as given. Those that differ only in letter case get one spelling, as do teams
-- team: the team that ran it, as given
-- planned_units: its planned size, in all arms together, as given
-- split: the part of the data set that it belongs to
-- varied: headline, image, both or neither; NULL if the input gives no headlines or images
-- has_control: whether one of its arms is the control
-- arms: how many arms it has
-- is_declared_aa: whether the settings, or a kind of A/A, say that its arms were identical
-- in_bad_window: whether it started in a window that the source or the settings declare unsound
select
    experiment,
    started,
    min(kind) over (partition by lower(kind)) as kind,
    split,
    case
        when varied_headline and varied_image then 'both'
        when varied_headline then 'headline'
        when varied_image then 'image'
        when has_content then 'neither'
    end as varied,
    experiment in (select experiment from {{ ref('arm_labels') }} where is_control) as has_control,
    arms,
    list_contains([tidy_text(name) for name in cast({{ settings.aa_tests | literal }} as varchar[])], experiment)
    or coalesce(lower(kind) in ('aa', 'a/a'), false) as is_declared_aa,
    (
        false
{% for window in settings.bad_windows %}
        or started between date {{ window.start | literal }} and date {{ window.end | literal }}
{% endfor %}
    ) is true as in_bad_window,
    min(team) over (partition by lower(team)) as team,
    planned_units
from {{ ref('screened_experiments') }}
where reason is null
order by experiment
