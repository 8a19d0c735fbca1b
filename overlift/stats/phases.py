"""Cuts a series of counts into stretches within which their proportions hold steady."""

import numpy as np
from numpy.typing import NDArray
from scipy.special import chdtri, xlogy

MOST_CUTS_TRIED = 2000


def phases(counts: NDArray[np.float64], level: float) -> NDArray[np.int32]:
    """Each row's phase, from 1. A row is a period and a column a category.

    It is the partition with the best multinomial likelihood (Jackson and others, 2005), where a cut
    costs what a likelihood-ratio test must gain to reach `level`, corrected for the places to cut.
    """
    periods, categories = counts.shape
    penalty = chdtri(max(categories - 1, 1), level / periods) / 2
    # The search is quadratic, so a very long series can be cut only at evenly spaced places.
    places = np.linspace(0, periods, min(periods, MOST_CUTS_TRIED) + 1).round().astype(int)
    totals = np.vstack([np.zeros(categories), counts.cumsum(axis=0)])[places]
    best, previous = np.zeros(len(places)), np.zeros(len(places), int)
    for end in range(1, len(places)):
        spans = totals[end] - totals[:end]
        sizes = spans.sum(axis=1)
        scores = best[:end] + xlogy(spans, spans).sum(axis=1) - xlogy(sizes, sizes) - penalty
        previous[end], best[end] = scores.argmax(), scores.max()
    opens = np.zeros(periods, np.int32)
    end = len(places) - 1
    while end:
        end = previous[end]
        opens[places[end]] = 1
    return opens.cumsum(dtype=np.int32)
