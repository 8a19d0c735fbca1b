"""Fits how tightly arms cluster around their experiment's average."""

from collections.abc import Callable
from functools import cache

import numpy as np
from numpy.typing import NDArray
from scipy.special import betaln

Numbers = NDArray[np.float64]

# Above this many expected conversions the beta-binomial is normal, and betaln starts to lose digits.
_NORMAL_FROM = 1e6


def fit_concentration(units: Numbers, means: Numbers, averages: Numbers, variances: Numbers) -> float:
    """The maximum-likelihood concentration: the number of units that the prior is worth.

    Counts (no variance given) are beta-binomial around `averages`. Means are normal around them, with
    the same prior variance: that of one unit, over the concentration.
    """
    spread = np.where(np.isnan(variances), averages * (1 - averages), variances)
    is_count = np.isnan(variances) & (units * spread < _NORMAL_FROM)
    counted, measured = is_count & (spread > 0), ~is_count & (spread > 0)
    rate, hits, misses = averages[counted], (units * means)[counted], (units * (1 - means))[counted]
    squares, noise = (means - averages)[measured] ** 2 / spread[measured], 1 / units[measured]

    def loss(log_concentration: float) -> float:
        concentration = np.exp(log_concentration)
        a, b, total = concentration * rate, concentration * (1 - rate), noise + 1 / concentration
        binomial = betaln(a, b) - betaln(a + hits, b + misses)
        return float(binomial.sum() + (np.log(total) + squares / total).sum() / 2)

    # A prior worth a hundred typical arms already pools them completely.
    return float(np.exp(_minimise(loss, 0, np.log(100 * np.median(units)))))


def _minimise(loss: Callable[[float], float], low: float, high: float) -> float:
    """Golden-section search, ended by a parabola. Importing scipy.optimize would take longer than the fit."""
    loss = cache(loss)
    middle = low + (3 - 5**0.5) / 2 * (high - low)
    while high - low > 0.25:
        trial = low + high - middle
        if loss(trial) < loss(middle):
            middle, trial = trial, middle
        low, high = (low, trial) if trial > middle else (trial, high)
    bend, slope, _ = np.polyfit([low, middle, high], [loss(low), loss(middle), loss(high)], 2)
    return float(np.clip(-slope / (2 * bend), low, high)) if bend > 0 else middle
