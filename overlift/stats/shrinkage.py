"""Fits how tightly arms cluster around their experiment's average."""

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize_scalar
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
    bounds = 0, np.log(100 * np.median(units))
    return float(np.exp(minimize_scalar(loss, bounds=bounds, method="bounded", options={"xatol": 1e-3}).x))
