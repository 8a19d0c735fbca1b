-- What lifts did each experiment's winners show and keep, at each selection share?
-- One row a lineup, selection share and verdict on significance, with its replicates' lifts in lists.
--
-- @kind scratch
{% import 'curse.jinja' as curse %}
{% import 'deals.jinja' as deals %}
{% for share in [0.3, 0.5, 0.7] %}
{{ curse.lifts(ref('decisions') if share == 0.5 else '(' ~ deals.winners(ref('history_lineups'), share) ~ ')', share) }}
{{ 'union all' if not loop.last }}
{% endfor %}
