-- Where times are entry cohorts, what were each arm's moments so far at each step?
-- One row per lineup, arm and step, with the columns of `arm_moments`. At the last step the two agree.
--
-- @kind view
with weighted as (
    -- Where the allocation changed, only strata count. A cohort of one unit borrows its arm's variances.
    select
        lineup, periods.metric, periods.arm, step, periods.units, strata.is_reference,
        changes.is_changed is true as is_stratified,
        if(is_stratified, strata.weight, periods.units) as period_weight,
{% for mean in moments.means %}
        period_weight * periods.{{ mean }} as {{ mean }}_term,
        period_weight * strata.reference_{{ mean }} as reference_{{ mean }}_term,
{% endfor %}
{% for name, (x, y) in moments.covariances.items() %}
        coalesce(periods.{{ name }}, totals.{{ name }}) as own_{{ name }},
        if(
            is_stratified,
            pow(period_weight, 2) * own_{{ name }} / periods.units,
            (periods.units - 1) * own_{{ name }} + periods.units * periods.{{ x }} * periods.{{ y }}
        ) as {{ name }}_term,
        pow(period_weight, 2) * coalesce(strata.reference_{{ name }}, totals.{{ name }}) / reference_units
            as reference_{{ name }}_term,
{% endfor %}
    from {{ ref('path_periods') }} as periods
    inner join {{ ref('arm_totals') }} as totals using (experiment, metric, arm)
    left join {{ ref('allocation_changes') }} as changes using (experiment, metric)
    left join {{ ref('strata') }}
        on
            (periods.experiment, periods.metric, periods.arm, periods.time)
            is not distinct from (strata.experiment, strata.metric, strata.arm, strata.time)
),

running as (
    select
        lineup, metric, arm, step, is_stratified, is_reference,
        cast(sum(units) over so_far as double) as all_units,
        {{ sums.over('period_weight', 'so_far') }} as all_weight,
{% for name in moments.means + moments.covariances | list %}
{% for term in [name, 'reference_' ~ name] %}
        {{ sums.over(term ~ '_term', 'so_far') }} as {{ term }}_sum,
{% endfor %}
{% endfor %}
        lead(step) over so_far as next_step,
        max(step) over (partition by lineup) as last_step
    from weighted
    where period_weight is not null
    window so_far as (partition by lineup, arm order by step rows unbounded preceding)
),

stepped as (
    select
        lineup, metric, arm, is_stratified, is_reference,
        all_units as units,
{% for mean in moments.means %}
        {{ mean }}_sum / all_weight as {{ mean }},
        reference_{{ mean }}_sum / all_weight as reference_{{ mean }},
{% endfor %}
{% for name, (x, y) in moments.covariances.items() %}
        if(
            is_stratified,
            all_units * {{ name }}_sum / pow(all_weight, 2),
            safe_divide({{ name }}_sum - all_units * {{ x }} * {{ y }}, all_units - 1)
        ) as {{ name }},
        all_units * reference_{{ name }}_sum / pow(all_weight, 2) as reference_{{ name }},
{% endfor %}
        -- An arm keeps its totals through steps that bring it no units.
        unnest(range(step, coalesce(next_step, last_step + 1))) as step
    from running
),

{{ adjustments.anchored('stepped', 'lineup, metric, step') }}

select * from anchored
