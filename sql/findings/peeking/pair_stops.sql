-- Where does each ten-look design stop on pairs of real arms?
-- One row a pair and design that stops on it.
--
-- @kind scratch
{% import 'peeking.jinja' as peeking %}
with looks as (
    select
        lineup, path, step, variance, other_variance,
        {% for side in ['', 'other_'] %}
        units_in({{ side }}whole, step, 20) as {{ side }}units,
        {{ side }}total / {{ side }}units as {{ side }}mean,
        {% endfor %}
    from (
        select
            lineup, path, whole, other_whole, variance, other_variance,
            unnest({{ range(1, 11) | list }}) as step,
            unnest(totals[1:10]) as total,
            unnest(other_totals[1:10]) as other_total
        from {{ ref('pair_paths') }}
    )
),

ten_looks as (
    select * from {{ ref('stopping_designs') }}
    where looks = 10
)

{{ peeking.stops('looks', 10, ref('history_lineups'), 'ten_looks') }}
