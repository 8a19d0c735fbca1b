-- On which deals are the priors and the decision rules scored? They are the first of those in `winners`: enough to
-- give the largest metric 100,000 deals.
-- One row per arm and replicate, in metrics with a trusted history, with both halves of the arm.
--
-- @kind scratch
with with_prior as (
    select * from {{ ref('dealable_arms') }}
    semi join {{ ref('trusted_lineups') }} using (metric)
),

{{ deals.needed('with_prior', 100000) }},

{{ deals.dealt('with_prior', 0.5, '(from needed)') }}

select
    lineup, replicate, position, is_control, family, direction, variance, key,
    selected_units, selected_estimate, held_out_estimate
from dealt
