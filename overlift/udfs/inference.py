"""The distributions and fits behind the readout and the core findings."""

import numpy as np
import pyarrow as pa

from overlift.udfs import Column, as_column, ragged, udf, values

_SMALLEST_P = 1e-300


@udf(["double", "double"], "double")
def t_quantile(p: Column, freedom: Column) -> pa.Array:
    from scipy.special import stdtrit

    return as_column(stdtrit(values(freedom), values(p)))


@udf(["double", "double"], "double")
def t_as_z(t: Column, freedom: Column) -> pa.Array:
    """The z-score with the same p-value as a t statistic."""
    from scipy.special import ndtri, stdtr

    tail = np.maximum(stdtr(values(freedom), -np.abs(values(t))), _SMALLEST_P)
    return as_column(-np.sign(values(t)) * ndtri(tail))


@udf(["double", "double", "double", "double"], "double")
def fisher_as_z(units: Column, rate: Column, other_units: Column, other_rate: Column) -> pa.Array:
    """The z-score with the p-value of Fisher's exact test of two rates; NULL unless some cell expects under 100."""
    sample, rest = values(units), values(other_units)
    drawn, others = np.round(sample * values(rate)), np.round(rest * values(other_rate))
    # DuckDB may try a function on constants even in a branch of `case` that no row takes.
    rarer = np.minimum(drawn + others, sample + rest - drawn - others)
    fits = (drawn >= 0) & (drawn <= sample) & (others >= 0) & (others <= rest)
    fits &= rarer * np.minimum(sample, rest) < 100 * (sample + rest)
    p = np.full(len(sample), np.nan)
    if not fits.any():
        return as_column(p)
    from scipy.special import ndtri

    from overlift.stats.exact import fisher_p

    p[fits] = np.clip(fisher_p(*(x[fits] for x in (sample + rest, drawn + others, sample, drawn))), _SMALLEST_P, 1)
    return as_column(np.sign(values(other_rate) - values(rate)) * ndtri(p / 2))


@udf(["double", "double[]"], "double")
def dunnett_p(z: Column, loadings: Column) -> pa.Array:
    from overlift.stats import exact

    return as_column(exact.dunnett_p(values(z), *ragged(loadings)))


@udf(["double", "double[]"], "double")
def dunnett_critical(alpha: Column, loadings: Column) -> pa.Array:
    from overlift.stats import exact

    return as_column(exact.dunnett_critical(values(alpha), *ragged(loadings)))


@udf(["struct(units double, estimate double, half_average double, variance double)[]"], "double")
def fit_concentration(groups: Column) -> pa.Array:
    from overlift.stats import shrinkage

    return as_column(np.array([shrinkage.fit_concentration(*map(values, arms.values.flatten())) for arms in groups]))
