-- How did each arm come out, in a word?
-- One row an experiment, metric and arm, the control included.
--
-- @kind view
--
-- name: the arm's headline where it has one, or else its id
-- result: better or worse (significantly), unclear, control, or untested
select
    experiment, metric, arm,
    coalesce(left(headline, 300), arm) as name,
    arms.is_control, units, mean, variance,
    difference, difference_low, difference_high, lift, lift_low, lift_high, p_value, p_adjusted,
    case
        when arms.is_control then 'control'
        when p_value is null then 'untested'
        when not is_significant then 'unclear'
        when is_improvement then 'better'
        else 'worse'
    end as result,
    note
from {{ ref('arms') }} as arms
inner join {{ ref('arm_labels') }} using (experiment, arm)
left join {{ ref('comparisons') }} using (experiment, metric, arm)
