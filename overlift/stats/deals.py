"""Re-deals an arm's recorded units at random.

An arm with no variance given is a count of conversions, and is dealt exactly. Any other is a mean,
and its parts get the means that normal theory gives them, conditional on the whole.
"""

from dataclasses import dataclass
from itertools import count

import numpy as np
from numpy.typing import NDArray

from overlift.stats import hypergeometric
from overlift.stats.keyed import Keys, spread_uniforms, stream_uniforms, subkeys, uniforms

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
    """The total of a random `sample` of each arm's units: a row per replicate, a column per arm."""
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
    """Shuffle each arm, and total its first units * mark // marks[-1] units: a row per arm, a column per mark."""
    cuts = arms.units.astype(np.int64)[:, None] * marks // marks[-1]
    # Placing costs a draw per conversion, and halving a dearer one a mark.
    is_sparse = np.isnan(arms.variances) & (arms.totals <= np.minimum(20 * len(marks), arms.units / 4))
    totals = np.empty(cuts.shape)
    for method, which in ((_place, is_sparse), (_halve, ~is_sparse)):
        if which.any():
            totals[which] = method(arms[which], cuts[which])
    return totals


def best_parts(arms: Arms, counts: NDArray[np.integer], directions: Numbers) -> tuple[Numbers, Numbers]:
    """Deal each arm into each of `counts` equal parts: the units and the mean of the best, a row per arm.

    One shuffle serves every count. The parts are alike, so the first of any that tie is as good as a random one.
    """
    whole = np.lcm.reduce(counts, dtype=np.int64)
    ends = [np.arange(1, parts + 1) * (whole // parts) for parts in counts]
    marks = np.unique(np.concatenate(ends))
    totals, cuts = running_totals(arms, marks), arms.units.astype(np.int64)[:, None] * marks // whole
    best_units, best_means = np.empty((2, len(totals), len(counts)))
    for column, own_ends in enumerate(ends):
        units, sums = (np.diff(each[:, marks.searchsorted(own_ends)], prepend=0) for each in (cuts, totals))
        means = sums / units
        best = np.arange(len(means)), (directions[:, None] * means).argmax(axis=1)
        best_units[:, column], best_means[:, column] = units[best], means[best]
    return best_units, best_means


def _place(arms: Arms, cuts: NDArray[np.int64]) -> NDArray[np.int64]:
    """Give each conversion a random place of its own among its arm's units, and count those before each cut.

    All the arms lie on one line, with places at odd numbers and cuts at even ones, so that one sort does the counting.
    """
    hits, units = arms.totals.astype(np.int64), arms.units.astype(np.int64)
    first_hit, first_unit = np.cumsum(hits) - hits, np.cumsum(units) - units
    narrowest = np.result_type(np.uint32, np.min_scalar_type(2 * units.sum()))
    places = (stream_uniforms(arms.keys, hits) * np.repeat(arms.units, hits)).astype(narrowest)
    places += np.repeat(first_unit.astype(narrowest), hits)
    line = np.concatenate([2 * places + 1, (2 * (first_unit[:, None] + cuts)).astype(narrowest).ravel()])
    for attempt in count(1):
        line.sort(kind="stable" if attempt > 1 else None)  # That is quicker where few are out of place.
        clashes = np.flatnonzero(line[1:] == line[:-1])
        clashes = clashes[line[clashes] % 2 == 1]
        if not len(clashes):
            break
        taken = (line[clashes] // 2).astype(np.int64)
        arm = np.searchsorted(first_unit, taken, side="right") - 1
        luck = uniforms(subkeys(~arms.keys[arm], attempt), taken - first_unit[arm])
        line[clashes] = 2 * (first_unit[arm] + (luck * arms.units[arm]).astype(np.int64)) + 1
    places_before = np.flatnonzero(line & 1 == 0) - np.arange(cuts.size)
    return places_before.reshape(cuts.shape) - first_hit[:, None]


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
