-- A quotient that is NULL, not NaN or infinite, when the divisor is zero.
create macro safe_divide(dividend, divisor) as dividend / nullif(divisor, 0);

-- The key of an arm's random draws. Nothing else affects them, so row order and threads can't.
create macro draw_key(seed, experiment, metric, arm, purpose) as md5_number_lower(
    concat_ws(chr(31), seed, experiment, metric, arm, purpose)
);

-- The fold, from 0, that an experiment falls in when a fit is scored on other experiments.
create macro fold_of(experiment, folds) as cast(md5_number_upper(experiment) % cast(folds as ubigint) as integer);
