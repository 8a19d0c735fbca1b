"""The distributions and fits behind the readout and the core findings."""

import numpy as np
import pyarrow as pa

from overlift.udfs import nullable, ragged, udf, values

_SMALLEST_P = 1e-300


@udf(["double", "double"], "double")
def t_quantile(p: pa.ChunkedArray, freedom: pa.ChunkedArray) -> pa.Array:
    from scipy.special import stdtrit

    return nullable(stdtrit(values(freedom), values(p)))


@udf(["double", "double"], "double")
def t_as_z(t: pa.ChunkedArray, freedom: pa.ChunkedArray) -> pa.Array:
    """The z-score with the same p-value as a t statistic."""
    from scipy.special import ndtri, stdtr

    tail = np.maximum(stdtr(values(freedom), -np.abs(values(t))), _SMALLEST_P)
    return nullable(-np.sign(values(t)) * ndtri(tail))


@udf(["double", "double", "double", "double"], "double")
def fisher_as_z(
    units: pa.ChunkedArray, rate: pa.ChunkedArray, other_units: pa.ChunkedArray, other_rate: pa.ChunkedArray
) -> pa.Array:
    """The z-score with the p-value of Fisher's exact test of two rates."""
    from scipy.special import ndtri

    from overlift.stats.exact import fisher_p

    sample, rest = values(units), values(other_units)
    drawn, others = np.round(sample * values(rate)), np.round(rest * values(other_rate))
    p = np.clip(fisher_p(sample + rest, drawn + others, sample, drawn), _SMALLEST_P, 1)
    return nullable(np.sign(values(other_rate) - values(rate)) * ndtri(p / 2))


@udf(["double", "double[]"], "double")
def dunnett_p(z: pa.ChunkedArray, loadings: pa.ChunkedArray) -> pa.Array:
    from overlift.stats import exact

    return nullable(exact.dunnett_p(values(z), *ragged(loadings)))


@udf(["double", "double[]"], "double")
def dunnett_critical(alpha: pa.ChunkedArray, loadings: pa.ChunkedArray) -> pa.Array:
    from overlift.stats import exact

    return nullable(exact.dunnett_critical(values(alpha), *ragged(loadings)))


@udf(["double[]", "double[]", "double[]", "double[]"], "double")
def fit_concentration(
    units: pa.ChunkedArray, means: pa.ChunkedArray, averages: pa.ChunkedArray, variances: pa.ChunkedArray
) -> pa.Array:
    from overlift.stats import shrinkage

    fits = [
        shrinkage.fit_concentration(*(values(each.values) for each in row))
        for row in zip(units, means, averages, variances, strict=True)
    ]
    return nullable(np.array(fits))
