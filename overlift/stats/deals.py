"""Re-deals an arm's recorded units at random.

An arm with no variance given is a count of conversions, and is dealt exactly. Any other is a mean,
and its parts get the means that normal theory gives them, conditional on the whole.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from overlift.stats import hypergeometric
from overlift.stats.keyed import Keys, subkeys, uniforms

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
        return cls(
            keys, units.astype(float), np.where(np.isnan(variances), totals.round(), totals), variances
        )

    def __getitem__(self, which: NDArray[np.bool_]) -> "Arms":
        return Arms(self.keys[which], self.units[which], self.totals[which], self.variances[which])


def split(arms: Arms, sample: Numbers, replicates: int = 1) -> Numbers:
    """The total of a random `sample` of each arm's units: a row a replicate, a column an arm."""
    is_count = np.isnan(arms.variances)
    if is_count.all():
        return hypergeometric.draw(arms.keys, arms.units, arms.totals, sample, replicates)
    from scipy.special import ndtri

    share = sample / np.maximum(arms.units, 1)
    noise = ndtri(uniforms(arms.keys, np.arange(replicates)[:, None]))
    totals: Numbers = share * arms.totals + np.sqrt(arms.variances * sample * (1 - share)) * noise
    totals[:, is_count] = split(arms[is_count], sample[is_count], replicates)
    return totals


def running_totals(arms: Arms, parts: int) -> Numbers:
    """Shuffle each arm, and total its first units * k // parts units: a row a k, from 0 to `parts`."""
    cuts = arms.units.astype(np.int64) * np.arange(parts + 1)[:, None] // parts
    totals = np.zeros(cuts.shape)
    totals[parts] = arms.totals
    # Halve every stretch at once, so that the loop runs log2(parts) times.
    known = np.array([0, parts])
    while len(known) <= parts:
        is_open = np.diff(known) > 1
        start, end = known[:-1][is_open], known[1:][is_open]
        middle = (start + end) // 2
        stretches = Arms(
            subkeys(arms.keys, middle[:, None]).ravel(),
            (cuts[end] - cuts[start]).ravel().astype(float),
            (totals[end] - totals[start]).ravel(),
            np.tile(arms.variances, len(middle)),
        )
        first_halves = split(stretches, (cuts[middle] - cuts[start]).ravel().astype(float))
        totals[middle] = totals[start] + first_halves.reshape(len(middle), -1)
        known = np.sort(np.r_[known, middle])
    return totals
