-- What lifts did each experiment's winners show and keep, at each selection share?
-- One row a lineup, selection share and verdict on significance, with its replicates' lifts in lists.
--
-- @kind scratch
{% import 'deals.jinja' as deals %}
{% for share in [0.3, 0.5, 0.7] %}
select
    lineup,
    cast({{ share }} as double) as selection_share,
    is_significant,
    count(*) as decisions,
    sum(cast(wins_again as double)) as repeat_wins,
    list(selected_lift) as apparent_lifts,
    list(held_out_lift) as held_out_lifts,
    sum(selected_difference) as apparent_total,
    sum(abs(selected_baseline)) as apparent_base,
    sum(held_out_difference) as held_out_total,
    sum(abs(held_out_baseline)) as held_out_base
{% if share == 0.5 %}
from {{ ref('decisions') }}
{% else %}
from ({{ deals.winners(ref('history_lineups'), share) }})
{% endif %}
group by lineup, is_significant
{{ 'union all' if not loop.last }}
{% endfor %}
