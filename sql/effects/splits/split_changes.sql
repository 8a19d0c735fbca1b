-- Where the split changed, was that a ramp or a fault?
-- One row per experiment whose split differs between periods.
--
-- @kind scratch
--
-- is_ramp: the change looks deliberate. It is taken for a fault instead if the split moved only a little; if it left
--   the plan, or left an even split for a while, for shares that nobody would choose; or if there is a plan, and
--   neither the largest phase nor the last one matches it
-- is_tidy: every phase fits a split that someone might choose
-- main_phase: the phase with the most units, among those that have every arm
-- story: the splits in order, up to six
with phases as (
    select *, coalesce(p_value >= assignment_level(), false) as fits, basis = 'plan' as meets_plan
    from {{ ref('split_fits') }}
    where phase > 0
),

arm_shares as (
    select experiment, generate_subscripts(shares, 1) as arm, unnest(shares) as share from phases
),

arm_moves as (
    select experiment, max((share + 1e-9) / (1 - share + 1e-9)) / min((share + 1e-9) / (1 - share + 1e-9)) as move
    from arm_shares
    group by experiment, arm
),

moves as (
    select experiment, max(move) as largest_move from arm_moves
    group by experiment
)

select
    experiment,
    count(*) as phases,
    arg_max(phase, (list_min(shares) > 0, units, phase)) as main_phase,
    largest_move > largest_fault() and case
        when any_value(has_plan)
            then coalesce(arg_max(meets_plan, (list_min(shares) > 0, units, phase))
                or arg_max(meets_plan, phase), false)
        else true
    end and not coalesce(
        arg_min(fits and basis != 'simple', phase)
        and count(distinct meant) filter (where fits) = 1
        and (arg_min(basis = 'plan', phase) or arg_max(fits, phase)),
        false
    ) as is_ramp,
    bool_and(fits) as is_tidy,
    array_to_string(list(format('{} from {}', split_words(shares), time_words(first_time)) order by phase)[:6], ', ')
    || if(count(*) > 6, ', and so on', '') as story
from phases
inner join moves using (experiment)
group by experiment, largest_move
