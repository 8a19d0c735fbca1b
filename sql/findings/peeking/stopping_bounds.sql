-- At what |z| does each rule stop, with equally spaced looks?
-- One row per rule, number of looks and look at which it can stop.
--
-- @kind finding
-- @internal
--
-- rule: fixed_horizon, peek_every_look, obrien_fleming and pocock (both as Lan-DeMets spending), or msprt
-- looks: the number of looks
-- look: which of them, from 1
-- bound: the two-sided critical value; NULL for the msprt, whose bound is msprt_bound(...)
{% set alpha = settings.alpha | literal %}
with schedules as (
    select looks, list_transform(generate_series(1, looks), lambda look: look / looks) as fractions
    from (values (1), (2), (5), (10), (20)) as counts (looks)
),

bounds as (
    select
        looks,
        unnest(generate_series(1, looks)) as look,
        normal_quantile(1 - {{ alpha }} / 2) as peek_every_look,
        unnest(sequential_bounds('ld_obf', null, {{ alpha }}, 2, fractions)) as obrien_fleming,
        unnest(sequential_bounds('ld_pocock', null, {{ alpha }}, 2, fractions)) as pocock
    from schedules
),

by_rule as (
    select
        looks, look,
        unnest(['fixed_horizon', 'peek_every_look', 'obrien_fleming', 'pocock', 'msprt']) as rule,
        unnest([peek_every_look, peek_every_look, obrien_fleming, pocock, null]) as bound
    from bounds
)

select rule, looks, cast(look as integer) as look, bound
from by_rule
where (rule != 'fixed_horizon' or look = looks) and isinf(bound) is not true
order by rule, looks, look
