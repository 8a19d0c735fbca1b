-- What are each arm's moments once a change of allocation is allowed for?
-- One row per experiment, metric and arm that has units to compare.
--
-- @kind view
--
-- is_stratified: the means are weighted over strata, and each covariance over units is that of those means
with stratified as (
    select
        experiment, metric, arm, is_reference,
        true as is_stratified,
        cast(sum(strata.units) as bigint) as units,
        {% for mean in moments.means %}
        total(weight * strata.{{ mean }}) / total(weight) as {{ mean }},
        total(weight * strata.reference_{{ mean }}) / total(weight) as reference_{{ mean }},
        {% endfor %}
        -- A stratum with one unit has no variance of its own, and borrows the arm's.
        {% for name in moments.covariances %}
        {% for side in ['', 'reference_'] %}
        sum(strata.units) / pow(total(weight), 2)
        * total(weight * weight * coalesce(strata.{{ side ~ name }}, totals.{{ name }}) / strata.{{ side }}units)
            as {{ side ~ name }},
        {% endfor %}
        {% endfor %}
    from {{ ref('strata') }}
    inner join {{ ref('arm_totals') }} as totals using (experiment, metric, arm)
    group by experiment, metric, arm, is_reference
),

{{ adjustments.anchored('stratified', 'experiment, metric') }}

select
    experiment, metric, arm, units,
    {{ moments.means | join(', ') }},
    {{ moments.covariances | join(', ') }},
    false as is_stratified
from {{ ref('arm_totals') }}
anti join (from {{ ref('allocation_changes') }} where is_changed) using (experiment, metric)
union all by name
select * from anchored
