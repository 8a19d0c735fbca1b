-- A quotient that is NULL, not NaN or infinite, when the divisor is zero.
create macro safe_divide(dividend, divisor) as dividend / nullif(divisor, 0);

-- The key of an arm's random draws. Only this and a draw's purpose affect them, so row order and threads can't.
create macro draw_key(seed, experiment, metric, arm) as cast(
    md5_number(concat_ws(chr(31), seed, experiment, metric, arm)) >> 64 as ubigint
);

-- The fold, from 0, that an experiment falls in when a fit is scored on other experiments.
create macro fold_of(experiment, folds) as cast(
    cast(md5_number(experiment) & cast(18446744073709551615 as uhugeint) as ubigint) % cast(folds as ubigint) as integer
);
