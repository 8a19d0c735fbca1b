"""The two p-values of the readout that have no closed form."""

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtr, ndtri

from overlift.stats.hypergeometric import log_chance

Numbers = NDArray[np.float64]

# The control's error, in standard errors. The integrand is even, so half the line is enough.
_NODES = np.arange(0.0625, 9, 0.125)
_WEIGHTS = 0.25 * np.exp(-(_NODES**2) / 2) / np.sqrt(2 * np.pi)
# Past this the nodes would be too coarse. Understating a correlation only raises the p-value.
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
    loading = np.minimum(loadings, _MOST_LOADING)[:, None]
    bound, own = np.repeat(np.abs(z), sizes)[:, None], np.sqrt(1 - loading**2)
    outside = ndtr((loading * _NODES - bound) / own) + ndtr((-loading * _NODES - bound) / own)
    all_inside = np.add.reduceat(np.log1p(-np.minimum(outside, 1 - 1e-16)), np.cumsum(sizes) - sizes)
    single = 2 * ndtr(-np.abs(z))
    integral = (-np.expm1(all_inside) * _WEIGHTS).sum(axis=1)
    # Far out the nodes miss the mass, and Bonferroni's bound is all but exact.
    p: Numbers = np.clip(np.where(np.abs(z) > 7, 1, integral), single, np.minimum(single * sizes, 1))
    return p


def dunnett_critical(alpha: Numbers, loadings: Numbers, sizes: NDArray[np.int64]) -> Numbers:
    """The |z| at which `dunnett_p` is alpha."""
    single = alpha / sizes
    # The ratio of the two p-values barely moves with z: each round gains over a digit.
    for _ in range(5):
        single *= alpha / dunnett_p(ndtri(single / 2), loadings, sizes)
    critical: Numbers = -ndtri(single / 2)
    return critical
