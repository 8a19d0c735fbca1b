-- Where does each ten-look design stop on pairs of real arms?
-- One row per pair and design that stops on it.
--
-- @kind scratch
with ten_looks as (
    select * from {{ ref('stopping_designs') }}
    where looks = 10
),

{{ peeking.stops(ref('pair_looks'), 10, 'ten_looks', keep='held_out_gap') }}

select * from stops
