"""Dealing, for SQL. Here a count has no variance: models pass `given_variance(family, variance)`."""

import numpy as np
import pyarrow as pa

from overlift.stats import deals, keyed, winners
from overlift.udfs import Column, as_lists, as_structs, ragged, udf, values

ARM = ["ubigint", "ubigint", "double", "double", "double"]
"""Its key, the purpose of the draw, and its units, mean and variance."""
_ARM = "position integer, key ubigint, is_control boolean, units double, estimate double, variance double"
_OF_PARTS = ("units", "estimate", "control_estimate", "average")
_NUMBERS = [
    *(f"{part}_{name}" for part in ("selected", "held_out") for name in _OF_PARTS),
    *("selected_control_units", "selected_total_units", "variance", "other_variance"),
]


@udf([*ARM, "double", "integer"], "double[]")
def split_arm(
    key: Column, purpose: Column, units: Column, mean: Column, variance: Column, selected: Column, replicates: Column
) -> pa.ListArray:
    """The total of a random `selected` of an arm's units, `replicates` times (the same in every row)."""
    totals = deals.split(_arms(key, purpose, units, mean, variance), values(selected), replicates[0].as_py()).T
    return as_lists(totals.ravel(), np.full(*totals.shape))


@udf(
    [f"struct({_ARM}, other_variance double)[]", "double[]", "ubigint", "bigint", "integer"],
    f"struct(replicate integer, position integer, wins_again boolean, {', '.join(f'{n} double' for n in _NUMBERS)})[]",
)
def deal_winners(
    lineups: Column, selected: Column, purpose: Column, direction: Column, replicates: Column
) -> pa.ListArray:
    """Split a lineup's arms as `split_arm` does, and give each replicate's winner, control and totals on both parts."""
    _, key, is_control, *moments, other_variances = map(values, lineups.combine_chunks().flatten().flatten())
    (sample, sizes), count = ragged(selected), replicates[0].as_py()
    arms = deals.Arms.of(keyed.subkeys(key, np.repeat(values(purpose), sizes)), *moments)
    starts = np.cumsum(sizes) - sizes
    found = winners.deal_winners(arms, sample, sizes, is_control[starts], values(direction), count)
    winner = starts[:, None] + found["position"] - 1
    found |= {"variance": arms.variances[winner], "other_variance": other_variances[winner]}
    found |= {"selected_units": sample[winner], "held_out_units": (arms.units - sample)[winner]}
    columns = {"replicate": np.tile(np.arange(1, count + 1, dtype=np.int32), len(sizes))}
    columns |= {name: found[name].ravel() for name in ("position", "wins_again", *_NUMBERS)}
    return as_lists(as_structs(columns), np.full(len(sizes), count))


@udf([*ARM, "integer[]"], "double[]")
def shuffle_arm(
    key: Column, purpose: Column, units: Column, mean: Column, variance: Column, marks: Column
) -> pa.ListArray:
    """A shuffled arm's total at each of `marks` (the same in every row), the last of which is its end."""
    totals = deals.running_totals(_arms(key, purpose, units, mean, variance), values(marks[0].values))
    return as_lists(totals.ravel(), np.full(*totals.shape))


@udf([*ARM, "bigint"], "struct(arms integer, units double, estimate double)[]")
def best_parts(
    key: Column, purpose: Column, units: Column, mean: Column, variance: Column, direction: Column
) -> pa.ListArray:
    """The units and mean of the best part, when an arm is dealt into each number of equal parts from 2 to 12."""
    counts = np.arange(2, 13, dtype=np.int32)
    sizes, means = deals.best_parts(_arms(key, purpose, units, mean, variance), counts, values(direction))
    best = as_structs({"arms": np.tile(counts, len(sizes)), "units": sizes.ravel(), "estimate": means.ravel()})
    return as_lists(best, np.full(*sizes.shape))


def _arms(key: Column, purpose: Column, *moments: Column) -> deals.Arms:
    return deals.Arms.of(keyed.subkeys(values(key), values(purpose)), *map(values, moments))
