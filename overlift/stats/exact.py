"""The two p-values of the readout that have no closed form."""

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtr, ndtri

from overlift.stats.hypergeometric import log_chance

Numbers = NDArray[np.float64]

# Past this even the finer nodes would be too coarse. Understating a correlation only raises the p-value.
_MOST_LOADING = 0.99


def fisher_p(units: Numbers, successes: Numbers, sample: Numbers, drawn: Numbers) -> Numbers:
    """Fisher's two-sided test: the chance of a table no likelier than this one.

    It sums over the cell that is expected to be smallest, which must expect under about 100.
    """
    drawn = np.where(successes > units / 2, sample - drawn, drawn)
    successes = np.minimum(successes, units - successes)
    drawn = np.where(sample > units / 2, successes - drawn, drawn)
    sample = np.minimum(sample, units - sample)
    observed = np.exp(log_chance(units, successes, sample, drawn, np.zeros_like(drawn))) * (1 + 1e-7)
    chance, whole, tails = np.ones_like(drawn), np.zeros_like(drawn), np.zeros_like(drawn)
    count = 0
    # Chances are in multiples of that of an empty cell. A row stops once its next term does not matter.
    while (chance > 0).any():
        whole += chance
        tails += chance * (chance <= observed)
        chance *= (successes - count) * (sample - count) / (count + 1)
        chance /= units - successes - sample + count + 1
        chance *= chance > 1e-12 * tails
        count += 1
    return tails / whole


def dunnett_p(z: Numbers, loadings: Numbers, sizes: NDArray[np.int64]) -> Numbers:
    """The chance that any treatment is |z| or more from a control that they share, with no effects.

    Each row has `sizes` loadings: the square root of the control's share of a comparison's variance.
    """
    loadings = np.minimum(loadings, _MOST_LOADING)
    most = np.maximum.reduceat(loadings, np.cumsum(sizes) - sizes)
    # With enough treatments, one is certain to be outside even where the control has no error.
    is_certain = (1 - 2 * ndtr(-np.abs(z) / np.sqrt(1 - most**2))) ** sizes < 1e-17
    # The integrand is steep only with many treatments, or with a control that is much the noisier.
    is_steep = (sizes > 10) | (most > 0.8)
    single, integral = 2 * ndtr(-np.abs(z)), np.ones(len(z))
    for rows, step in ((is_steep & ~is_certain, 0.125), (~is_steep & ~is_certain, 0.25)):
        integral[rows] = _any_outside(np.abs(z[rows]), loadings[np.repeat(rows, sizes)], sizes[rows], step)
    # Far out the nodes miss the mass, and Bonferroni's bound is all but exact.
    p: Numbers = np.clip(np.where(np.abs(z) > 7, 1, integral), single, np.minimum(single * sizes, 1))
    return p


def _any_outside(bounds: Numbers, loadings: Numbers, sizes: NDArray[np.int64], step: float) -> Numbers:
    """The midpoint rule over the control's error, in standard errors. It is even, so half the line is enough."""
    nodes, loading = np.arange(step / 2, 9, step), loadings[:, None]
    bound, own = np.repeat(bounds, sizes)[:, None], np.sqrt(1 - loading**2)
    outside = ndtr((loading * nodes - bound) / own) + ndtr((-loading * nodes - bound) / own)
    all_inside = np.add.reduceat(np.log1p(-np.minimum(outside, 1 - 1e-16)), np.cumsum(sizes) - sizes)
    chance: Numbers = (-np.expm1(all_inside) * (2 * step * np.exp(-(nodes**2) / 2) / np.sqrt(2 * np.pi))).sum(axis=1)
    return chance


def dunnett_critical(alpha: Numbers, loadings: Numbers, sizes: NDArray[np.int64]) -> Numbers:
    """The |z| at which `dunnett_p` is alpha."""
    single = alpha / sizes
    # The ratio of the two p-values barely moves with z: each round gains over a digit.
    for _ in range(5):
        single *= alpha / dunnett_p(ndtri(single / 2), loadings, sizes)
    critical: Numbers = -ndtri(single / 2)
    return critical
