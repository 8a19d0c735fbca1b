"""Dealing, for SQL. A NULL variance marks a count of conversions."""

import numpy as np
import pyarrow as pa

from overlift.stats import deals, keyed
from overlift.udfs import as_column, as_lists, ragged, udf, values


@udf(
    ["ubigint[]", "ubigint", "double[]", "double[]", "double[]", "double[]", "integer"],
    "struct(replicate integer, selected_means double[], held_out_means double[], luck ubigint)[]",
)
def split_arms(
    keys: pa.ChunkedArray,
    purpose: pa.ChunkedArray,
    units: pa.ChunkedArray,
    means: pa.ChunkedArray,
    variances: pa.ChunkedArray,
    selected_units: pa.ChunkedArray,
    replicates: pa.ChunkedArray,
) -> pa.ListArray:
    """Split all the arms of an experiment in two, `replicates` times (the same in every row)."""
    given_keys, sizes = ragged(keys)
    arm_keys = keyed.subkeys(given_keys, np.repeat(values(purpose), sizes))
    arms = deals.Arms.of(arm_keys, ragged(units)[0], ragged(means)[0], ragged(variances)[0])
    sample, count = ragged(selected_units)[0], replicates[0].as_py()
    selected = deals.split(arms, sample, count)
    # Arrow wants an experiment's replicates together, and within each replicate its arms.
    starts = np.cumsum(sizes) - sizes
    first = np.repeat(starts, sizes)
    places = first * (count - 1) + np.arange(len(first)) + np.repeat(sizes, sizes) * np.arange(count)[:, None]
    parts = np.empty((2, selected.size))
    parts[0][places] = selected / sample
    parts[1][places] = (arms.totals - selected) / (arms.units - sample)
    columns = {
        "replicate": as_column(np.tile(np.arange(1, count + 1, dtype=np.int32), len(sizes))),
        "selected_means": as_lists(parts[0], np.repeat(sizes, count)),
        "held_out_means": as_lists(parts[1], np.repeat(sizes, count)),
        "luck": as_column(keyed.subkeys(~arm_keys[starts, None], np.arange(count)).ravel()),
    }
    return as_lists(pa.StructArray.from_arrays(columns.values(), list(columns)), np.full(len(sizes), count))


@udf(["ubigint", "ubigint", "double", "double", "double", "integer[]"], "double[]")
def running_totals(
    key: pa.ChunkedArray,
    purpose: pa.ChunkedArray,
    units: pa.ChunkedArray,
    mean: pa.ChunkedArray,
    variance: pa.ChunkedArray,
    marks: pa.ChunkedArray,
) -> pa.ListArray:
    """A shuffled arm's total at each of `marks` (the same in every row), the last of which is its end."""
    arms = deals.Arms.of(keyed.subkeys(values(key), values(purpose)), *map(values, (units, mean, variance)))
    totals = deals.running_totals(arms, values(marks[0].values))
    return as_lists(totals.ravel(), np.full(*totals.shape))
