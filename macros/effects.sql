-- What an arm is set against: the control's value or, where there is no control, that of all the arms together.
create macro control_else(of_control, of_all) as coalesce(of_control, of_all);

-- The variance to give a formula that takes NULL to mean a rate, whose variance follows from the rate itself.
create macro given_variance(family, variance) as case when family != 'count' then variance end;

-- The variance of one unit, in a group of units with this estimate.
create macro unit_variance(family, estimate, variance) as coalesce(
    given_variance(family, variance), abs(estimate * (1 - estimate))
);

-- The standard error that the test of two arms uses: that of the pooled rate for counts, and Welch's for means.
create macro test_error(family, units, estimate, variance, other_units, other_estimate, other_variance) as gap_error(
    units, estimate, given_variance(family, variance), other_units, other_estimate, other_variance
);
