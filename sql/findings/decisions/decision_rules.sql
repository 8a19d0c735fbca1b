-- Which rule for shipping gains the most? Each decides on all of a test's traffic, and the prior says what its choices
-- are worth. A split of the traffic checks that.
-- One row per metric and rule, over the trusted experiments. Shipping nothing keeps the control, or the average arm.
--
-- @kind finding
-- @needs trusted_history
--
-- rule: its name
-- experiments: the experiments behind the row
-- ship_rate: the share of them in which it ships
-- traffic: the mean share of the traffic that it uses
-- gain: the real lift gained per experiment run; positive is better. Its interval holds for these experiments and
--   for others like them. NULL for a rule that knows more than the prior
-- advantage: gain, less that of the usual rule, p < alpha
-- lift_per_ship: the real lift of what it ships
-- loser_share: the share of what it ships that is truly worse
-- split_gain: its gain on one half of the traffic, when it decides on the other
-- split_advantage: split_gain, less that of the usual rule
-- held_out_loss_share: the share of what it then ships that does worse on the held-out half. That half's own
--   noise inflates it
with habits as (
    select
        metric, rule,
        count(*) as experiments,
        count(position) / count(*) as ship_rate,
        mean_of(traffic) as traffic
    from {{ ref('rule_outcomes') }}
    group by metric, rule
    having count(*) >= fewest_experiments()
),

gains as (
    select
        metric, rule,
{% for name in ['gain', 'advantage'] %}
        mean_of(outcomes.{{ name }}) as {{ name }},
    {% for end, most, side in [('low', 'least', '-'), ('high', 'greatest', '+')] %}
        {{ most }}(mean_of(outcomes.{{ name }}), mean_of(noisy_{{ name }})) {{ side }} sqrt(
            pow(skewed_t_95(count(*)) * clustered_error(outcomes.{{ name }}, 1), 2)
            + total({{ name }}_variance) * pow(1.96 / count(*), 2)
            + pow(any_value({{ name }}_doubt), 2)
        ) as {{ name }}_{{ end }},
    {% endfor %}
{% endfor %}
        safe_divide(total(outcomes.gain), count(position)) as lift_per_ship,
        safe_divide(total(losers), count(position)) as loser_share
    from {{ ref('rule_outcomes') }} as outcomes
    inner join {{ ref('rule_doubts') }} using (metric, rule)
    where not knows_more
    group by metric, rule
)

select * from habits
left join gains using (metric, rule)
left join {{ ref('rule_checks') }} using (metric, rule)
order by metric asc, gain desc, ship_rate asc, rule asc
