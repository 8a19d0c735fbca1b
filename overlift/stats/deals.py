"""Re-deals an arm's recorded units at random.

An arm with no variance given is a count of conversions, and is dealt exactly. Any other is a mean,
and its parts get the means that normal theory gives them, conditional on the whole.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from overlift.stats import hypergeometric
from overlift.stats.keyed import Keys, spread_uniforms, subkeys, uniforms

Numbers = NDArray[np.float64]


@dataclass(frozen=True)
class Arms:
    keys: Keys
    units: Numbers
    totals: Numbers
    variances: Numbers

    @classmethod
    def of(cls, keys: Keys, units: Numbers, means: Numbers, variances: Numbers) -> "Arms":
        totals = units * means
        return cls(keys, units.astype(float), np.where(np.isnan(variances), totals.round(), totals), variances)

    def __getitem__(self, which: NDArray[np.bool_]) -> "Arms":
        return Arms(self.keys[which], self.units[which], self.totals[which], self.variances[which])


def split(arms: Arms, sample: Numbers, replicates: int = 1) -> Numbers:
    """The total of a random `sample` of each arm's units: a row a replicate, a column an arm."""
    is_count = np.isnan(arms.variances)
    if is_count.all():
        return hypergeometric.draw(arms.keys, arms.units, arms.totals, sample, replicates)
    from scipy.special import ndtri

    share = sample / np.maximum(arms.units, 1)
    noise = ndtri(spread_uniforms(arms.keys, replicates))
    totals: Numbers = share * arms.totals + np.sqrt(arms.variances * sample * (1 - share)) * noise
    totals[:, is_count] = split(arms[is_count], sample[is_count], replicates)
    return totals


def running_totals(arms: Arms, marks: NDArray[np.integer]) -> Numbers:
    """Shuffle each arm, and total its first units * mark // marks[-1] units: a row an arm, a column a mark."""
    cuts = arms.units.astype(np.int64)[:, None] * marks // marks[-1]
    # Placing costs a draw a conversion, and halving a dearer one a mark.
    is_sparse = np.isnan(arms.variances) & (arms.totals <= np.minimum(20 * len(marks), arms.units / 4))
    totals = np.empty(cuts.shape)
    for method, which in ((_place, is_sparse), (_halve, ~is_sparse)):
        if which.any():
            totals[which] = method(arms[which], cuts[which])
    return totals


def _place(arms: Arms, cuts: NDArray[np.int64]) -> NDArray[np.int64]:
    """Give each conversion a random place of its own among its arm's units, and count those before each cut."""
    hits, units = arms.totals.astype(np.int64), arms.units.astype(np.int64)
    first_hit, first_unit = np.cumsum(hits) - hits, np.cumsum(units) - units
    owners = np.repeat(np.arange(len(hits)), hits)
    places, unplaced, owner, attempt = np.empty_like(owners), np.arange(len(owners)), owners, 0
    while len(unplaced):
        luck = uniforms(arms.keys[owner], unplaced - first_hit[owner] + (attempt << 32))
        places[unplaced] = first_unit[owner] + (luck * arms.units[owner]).astype(np.int64)
        # Sorting leaves each arm's places where they were. A stable sort is the quick one once few have moved.
        places.sort(kind="stable" if attempt else None)
        unplaced, attempt = np.flatnonzero(places[1:] == places[:-1]), attempt + 1
        owner = owners[unplaced]
    counts: NDArray[np.int64] = np.searchsorted(places, first_unit[:, None] + cuts) - first_hit[:, None]
    return counts


def _halve(arms: Arms, cuts: NDArray[np.int64]) -> Numbers:
    """Split each arm at its middle cut, then all the halves at theirs, and so on."""
    units = np.vstack([np.zeros(len(cuts)), cuts.T])
    totals = np.zeros(units.shape)
    totals[-1] = arms.totals
    known = np.array([0, len(units) - 1])
    while len(known) < len(units):
        is_open = np.diff(known) > 1
        start, end = known[:-1][is_open], known[1:][is_open]
        middle = (start + end) // 2
        stretches = Arms(
            subkeys(arms.keys, middle[:, None]).ravel(),
            (units[end] - units[start]).ravel(),
            (totals[end] - totals[start]).ravel(),
            np.tile(arms.variances, len(middle)),
        )
        first_halves = split(stretches, (units[middle] - units[start]).ravel())
        totals[middle] = totals[start] + first_halves.reshape(len(middle), -1)
        known = np.sort(np.r_[known, middle])
    return totals[1:].T
