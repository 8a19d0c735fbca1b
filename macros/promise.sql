{% set all_rows = 'rows between unbounded preceding and unbounded following' %}
-- What to promise for a new experiment, from each arm's units, mean and variance (of one unit; NULLs for
-- conversions), as lists with the control first. One row per arm other than the control, as in arm_estimates.
-- Name the metric if the history has several, and the kind of test and the team if it has those. for_date is the day
-- that the experiment started: leave it out for a new one. Give planned_units, in all arms, if it did not end at them.
-- from promise_means([5000, 5000], [10.2, 10.9], [80, 85], for_metric := 'revenue')
create macro promise_means(
    units, means, variances, for_metric := null, for_kind := null, has_control := true, prior_table := 'priors',
    for_team := null, for_date := null, planned_units := null
) as table
with
matching as (
    select * from whole_priors(prior_table)
    where metric = cast(for_metric as varchar) or for_metric is null
),

prior as (
    select *, row_number() over (order by shared, spread, centre, weight) as component from matching
    where kind is not distinct from (select any_value(kind) from matching where lower(kind) = lower(for_kind))
),

kinds as (
    select kind from matching where kind is not null
    union
    select unnest(known_kinds) as kind from matching
),

checked as (
    select
        case
            when count(*) = 0 then error('This history has no prior for that metric. `overlift promise` needs none.')
            when count(distinct metric) > 1
                then error('This history has several metrics. Name one, as in for_metric := ''conversion''.')
            when for_kind is not null and lower(for_kind) not in (select lower(kind) from kinds)
                then error(
                    format('This history has no kind of test named {}. ', for_kind)
                    || coalesce(
                        'It has: ' || (select string_agg(kind, ', ' order by kind) from kinds) || '.',
                        'Leave out for_kind.'
                    )
                )
            when len(units) < 2 or len(means) != len(units) or len(variances) != len(units)
                then error('Give lists of one length, with an item for each of two arms or more.')
            when list_count(units) + list_count(means) < 2 * len(units) or list_min(units) <= 0
                then error('Every arm needs positive units and a result.')
            when list_count(variances) not in (0, len(units)) or list_min(variances) < 0 or list_max(variances) = 0
                then error('Every arm needs a variance, none negative and not all zero.')
            when variances[1] is null and (list_min(means) < 0 or list_max(means) > 1)
                then error('Conversions must lie between zero and the units.')
            when planned_units <= 0 then error('planned_units must be positive.')
            else any_value(direction)
        end as direction
    from matching
),

listed as (
    select
        direction,
        unnest(generate_series(1, len(units))) as arm,
        unnest(cast(units as double[])) as arm_units,
        unnest(cast(means as double[])) as arm_mean,
        unnest(cast(variances as double[])) as arm_variance
    from checked
),

given as (
    select
        arm,
        arm_mean * direction as mean,
        steady_error(
            arm_units, arm_mean, arm_variance, max(arm_variance) over (),
            (sum(arm_units * arm_mean) over () + 0.5) / (sum(arm_units) over () + 1)
        ) as standard_error,
        arm_units / sum(arm_units) over () as traffic,
        coalesce(sum(arm_units) over () / planned_units, 1) as plan_share
    from listed
),

scaled as (
    select
        arm, plan_share,
        greatest(abs(sum(traffic * mean) over ()), 3 * sqrt(sum(pow(traffic * standard_error, 2)) over ())) as size,
        mean / size as y,
        pow(standard_error / size, 2) as sampling_noise,
        case when has_control then cast(arm = 1 as double) else traffic end as share
    from given
),

shape as (
    select
        any_value(size) as size,
        count(*) as arms,
        arg_min(y, arm) as control_y,
        arg_min(sampling_noise, arm) as control_noise,
        avg(y) as mean_y,
        var_pop(y) as y_variance,
        avg(sampling_noise) as mean_noise,
        1 / sum(1 / sampling_noise) as average_noise,
        sum(share * y) as observed_baseline,
        sum(share * share * sampling_noise) as baseline_noise,
        sqrt(2 * mean_noise * any_value(plan_share)) as planned_error,
        case
            when has_control then cast(least(ceil(sqrt(control_noise / average_noise / 36)), 16) as integer)
            else 1
        end as fineness
    from scaled
),

-- The first reading gives the promise. Its interval also holds if lifts are as large as the history leaves room for,
-- or if arms are as noisy, in which case some of what the prior took for effect was noise.
-- The constants from here on are those of overlift/stats/lineups.py and mixtures.py.
readings as (
    select distinct
        unnest([1, 2, 3]) as reading,
        unnest([1, leeway, 1]) as boldness,
        unnest([dispersion, dispersion, greatest(most_dispersion, dispersion)]) as noisiness
    from prior
),

moved as (
    select
        component, weight, shared, spread, resolution, dispersion,
        prior_stretch_at(prior_row, size, planned_error, for_date, for_team) as stretch,
        centre + prior_tilt_at(prior_row, for_date, for_team) * spread as centre
    from prior as prior_row cross join shape
),

cells as (
    select
        reading, arm, y, share, component, weight, fineness,
        sampling_noise * noisiness as noise,
        average_noise * noisiness as average_variance,
        shared is null and arms > 2 as is_alone,
        case when has_control then control_y else mean_y end as origin,
        sqrt(
            case when has_control then control_noise * noisiness else (mean_noise * noisiness + y_variance) / arms end
        ) as unit,
        case when has_control and arm > 1 then centre * stretch * boldness else 0 end as prior_mean,
        pow(spread * stretch * boldness, 2) as whole_variance,
        greatest(whole_variance - 2 * mean_noise * (noisiness - dispersion), 0.04 * whole_variance) * case
            when not has_control then 0.5
            when arm = 1 then coalesce(shared, 0)
            else 1 - coalesce(shared, 0)
        end as prior_variance,
        1 / (noise + prior_variance) as precision,
        noise * precision as pull
    from scaled cross join moved cross join shape cross join readings
    where reading = 1 or boldness > 1 or noisiness > dispersion
),

-- From here on, each sum has an order, so that its last digit does not follow the threads.
-- Linked components: all arms are drawn together, around a level with a flat prior.
linked_cells as (
    select
        *,
        sum(precision) over component as level_precision,
        y - prior_mean - sum(precision * (y - prior_mean)) over component / level_precision as residual,
        y - pull * residual as estimate,
        pull * prior_variance as own
    from cells
    where not is_alone
    window component as (partition by reading, component order by arm {{ all_rows }})
),

linked as (
    select
        reading, arm,
        ln(weight) - (sum(precision * residual * residual - ln(precision)) over component + ln(level_precision)) / 2
            as log_weight,
        sum(share * estimate) over component as reference,
        estimate - reference as gap,
        sum(share * pull) over component as reference_pull,
        sum(share * share * own) over component as reference_own,
        pow(pull - reference_pull, 2) / level_precision + own * (1 - 2 * share) + reference_own as gap_variance,
        (pull - reference_pull) * reference_pull / level_precision + share * own - reference_own as covariance,
        pow(reference_pull, 2) / level_precision + reference_own as reference_variance
    from linked_cells
    window component as (partition by reading, component order by arm {{ all_rows }})
),

-- Independent components: each arm draws its own around a level, which runs over a grid. With a control, it is the
-- control's true mean.
grid_cells as (
    select
        *,
        list_sum(list_sort(list(weight) over (partition by reading, arm, node))) as alone_weight,
        ln(weight / alone_weight) + (ln(precision) - precision * pow(y - prior_mean - origin - node * unit, 2)) / 2
            as log_density
    from cells
    cross join (select unnest(range(-12 * fineness, 12 * fineness + 1)) * 0.4 / fineness as node from shape)
    where is_alone and (arm > 1 or not has_control)
),

grid_arms as (
    select
        reading, arm, node,
        log_sum_exp(list(log_density order by component)) as log_arm,
        sum(log_arm) over (partition by reading, node order by arm {{ all_rows }})
        + case when has_control then -node * node / 2 else ln(any_value(unit)) end
        + ln(0.4 / any_value(fineness) / sqrt(2 * pi())) as log_node
    from grid_cells
    group by reading, arm, node
),

grid_parts as (
    select
        *,
        ln(alone_weight) + log_node - log_arm + log_density as log_mass,
        max(log_mass) over (partition by reading, arm, component) as peak,
        exp(log_mass - peak) as mass
    from grid_cells inner join grid_arms using (reading, arm, node)
),

levels as (
    select
        reading, arm, component, share, pull, prior_variance, average_variance,
        peak + ln(sum(mass order by node)) as log_weight,
        sum(mass * node order by node) / sum(mass order by node) as mean_node,
        origin + mean_node * unit as level,
        greatest(sum(mass * node * node order by node) / sum(mass order by node) - pow(mean_node, 2), 0) * pow(unit, 2)
            as level_variance,
        (1 - pull) * y + pull * (level + prior_mean) as estimate
    from grid_parts
    group by reading, arm, component, share, pull, prior_variance, average_variance, peak, y, prior_mean, origin, unit
),

chances as (
    select *, exp(log_weight - log_sum_exp(list_sort(list(log_weight) over (partition by reading, arm)))) as chance
    from levels
),

-- Among peers the reference is their true average, which is independent of the gaps to it.
independent as (
    select
        reading, arm, log_weight,
        case
            when has_control then level
            else sum(share * chance * estimate) over (partition by reading order by arm, component {{ all_rows }})
        end as reference,
        estimate - reference as gap,
        case when has_control then level_variance else average_variance end as reference_variance,
        greatest(
            pull * prior_variance + case
                when has_control then pow(1 - pull, 2) * level_variance
                else pow(pull, 2) * level_variance - average_variance
            end,
            0
        ) as gap_variance,
        case when has_control then (pull - 1) * level_variance else 0 end as covariance
    from chances
),

all_parts as (
    from linked
    union all by name
    from independent
),

parts as materialized (
    select *, exp(log_weight - log_sum_exp(list_sort(list(log_weight) over (partition by reading, arm)))) as weight
    from all_parts
    where arm > 1 or not has_control
),

posteriors as materialized (
    select
        reading, arm,
        sum(weight * (reference + gap) order by weight, gap) as estimate,
        sum(weight * gap / greatest(abs(reference), 1e-6) order by weight, gap) as lift,
        sum(case
            when gap_variance > 1e-24 then weight * normal_cdf(gap / sqrt(gap_variance))
            else 0
        end order by weight, gap) as prob_better,
        lift_interval(
            list(struct_pack(weight, gap, reference, gap_variance, covariance, reference_variance) order by weight, gap)
            filter (where weight > 1e-7)
        ) as ends
    from parts
    group by reading, arm
),

intervals as (
    select
        *,
        -- No history can rule out effects below its resolution, so no interval claims to.
        1.959964 / sqrt(1 / pow(smallest, 2) + 1 / (noisiness * (sampling_noise + baseline_noise))) as narrowest,
        greatest(narrowest - (ends[2] - ends[1]) / 2, 0) as widening,
        case
            when abs(observed_baseline) > case when variances[1] is null then 2 else 3 end * sqrt(baseline_noise)
                then direction
        end as way,
        [
            way * min(least(ends[1] - widening, lift)) over (partition by arm),
            way * max(greatest(ends[2] + widening, lift)) over (partition by arm)
        ] as signed_ends
    from posteriors
    inner join readings using (reading)
    inner join scaled using (arm)
    inner join shape using (size)
    cross join checked
    cross join (select distinct resolution * stretch as smallest from moved)
)

select
    arm as position,
    case when variances[1] is null then direction else way end
    * (y - observed_baseline) / nullif(abs(observed_baseline), 0) as observed_lift,
    case
        when variances[1] is null then least(greatest(direction * estimate * size, 0), 1)
        else direction * estimate * size
    end as estimate,
    bounded_low(way * lift, list_min(means) >= 0) as promised_lift,
    bounded_low(list_min(signed_ends), list_min(means) >= 0) as promised_low,
    bounded_high(list_max(signed_ends)) as promised_high,
    prob_better
from intervals
where reading = 1
order by arm;

-- What to promise for a new experiment, from each arm's units and conversions, as lists with the control first.
-- It takes the options of promise_means. from promise([10000, 10000, 10000], [500, 520, 575])
create macro promise(
    units, conversions, for_metric := null, for_kind := null, has_control := true, prior_table := 'priors',
    for_team := null, for_date := null, planned_units := null
) as table
from promise_means(
    units,
    list_transform(
        generate_series(1, len(conversions)),
        lambda place: case
            when conversions[place] != round(conversions[place]) then error('Give counts of conversions, not rates.')
            else conversions[place] / units[place]
        end
    ),
    list_transform(units, lambda it: cast(null as double)),
    for_metric := for_metric, for_kind := for_kind, has_control := has_control, prior_table := prior_table,
    for_team := for_team, for_date := for_date, planned_units := planned_units
);
