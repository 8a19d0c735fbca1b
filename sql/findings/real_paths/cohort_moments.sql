-- Where times are entry cohorts, what were each arm's moments so far at each step?
-- One row a lineup, arm and step, with the columns of arm_moments. At the last step the two agree.
--
-- @kind view
{% import 'moments.jinja' as moments %}
with weighted as (
    -- Where the allocation changed, only strata count. A cohort of one unit borrows its arm's variances.
    select
        periods.*,
        {% for name in moments.covariances %}
        coalesce(periods.{{ name }}, totals.{{ name }}) as own_{{ name }},
        coalesce(strata.reference_{{ name }}, totals.{{ name }}) as reference_{{ name }},
        {% endfor %}
        strata.is_reference, strata.reference_units,
        {% for mean in moments.means %}
        strata.reference_{{ mean }},
        {% endfor %}
        changes.is_changed is true as is_stratified,
        if(is_stratified, strata.weight, periods.units) as weight
    from {{ ref('path_periods') }} as periods
    inner join {{ ref('arm_totals') }} as totals using (experiment, metric, arm)
    left join {{ ref('allocation_changes') }} as changes using (experiment, metric)
    left join {{ ref('strata') }} as strata
        on
            (periods.experiment, periods.metric, periods.arm, periods.time)
            is not distinct from (strata.experiment, strata.metric, strata.arm, strata.time)
),

running as (
    select
        lineup, experiment, metric, arm, step, is_stratified, is_reference,
        cast(sum(units) over so_far as double) as all_units,
        sum(weight) over so_far as all_weight,
        {% for mean in moments.means %}
        sum(weight * {{ mean }}) over so_far / all_weight as all_{{ mean }},
        sum(weight * reference_{{ mean }}) over so_far / all_weight as all_reference_{{ mean }},
        {% endfor %}
        {% for name, (x, y) in moments.covariances.items() %}
        sum(
            if(
                is_stratified,
                weight * weight * own_{{ name }} / units,
                (units - 1) * own_{{ name }} + units * {{ x }} * {{ y }}
            )
        ) over so_far as {{ name }}_sum,
        sum(weight * weight * reference_{{ name }} / reference_units) over so_far as reference_{{ name }}_sum,
        {% endfor %}
        lead(step) over so_far as next_step
    from weighted
    where weight is not null
    window so_far as (partition by lineup, arm order by step rows unbounded preceding)
),

stepped as (
    select
        lineup, experiment, metric, arm, is_stratified, is_reference,
        all_units as units,
        {% for mean in moments.means %}
        all_{{ mean }} as {{ mean }},
        all_reference_{{ mean }} as reference_{{ mean }},
        {% endfor %}
        {% for name, (x, y) in moments.covariances.items() %}
        if(
            is_stratified,
            all_units * {{ name }}_sum / pow(all_weight, 2),
            safe_divide({{ name }}_sum - all_units * all_{{ x }} * all_{{ y }}, all_units - 1)
        ) as {{ name }},
        all_units * reference_{{ name }}_sum / pow(all_weight, 2) as reference_{{ name }},
        {% endfor %}
        -- An arm keeps its totals through steps that bring it no units.
        unnest(range(step, coalesce(next_step, max(step) over (partition by lineup) + 1))) as step
    from running
)

{{ moments.anchored('stepped', 'lineup, experiment, metric, step') }}
