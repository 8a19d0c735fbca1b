-- What may a decision rule see of each arm?
-- One row per row of `rule_deals` and arm, with the traffic that decides.
--
-- @kind view
with seen as (
    select * exclude (held_out_estimate) from {{ ref('scored_arms') }}
    union all by name
    select
        lineup, 0 as replicate, position, is_control, family, direction, variance, key,
        units as selected_units, estimate as selected_estimate
    from {{ ref('dealable_arms') }}
)

select * from seen
semi join {{ ref('rule_deals') }} using (lineup, replicate)
