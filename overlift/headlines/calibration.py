"""Turns cross-fitted scores into log odds."""

import numpy as np
from numpy.typing import NDArray

from overlift.headlines.examples import Examples

_SLOPES = np.geomspace(0.01, 10, 200)


def as_log_odds(scores: NDArray[np.float64], examples: Examples) -> NDArray[np.float64]:
    """Scale each fold's scores by the slope that best predicts the other folds' best-against-worst pairs.

    The slope is positive, so it sets how sure a judge is and never what it picks.
    """
    order = np.lexsort((examples.log_lifts, examples.contests))
    starts = np.flatnonzero(np.diff(examples.contests[order], prepend=-1))
    worst, best = order[starts], order[np.r_[starts[1:], len(order)] - 1]
    margins = scores[best] - scores[worst]
    log_odds = np.empty_like(scores)
    for fold in np.unique(examples.folds):
        training = margins[examples.folds[best] != fold]
        slopes = _SLOPES / (np.abs(training).mean() or 1)
        # One imagined miss keeps a short run of hits from making the judge certain.
        training = np.r_[training, -np.abs(training).mean()]
        losses = np.logaddexp(0, -np.outer(slopes, training)).sum(axis=1)
        log_odds[examples.folds == fold] = slopes[losses.argmin()] * scores[examples.folds == fold]
    return log_odds
