"""Group experiments into stories, so that a fold never trains on a headline that it is scored on."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from overlift.headlines.counts import count_matrix

NEAR_IDENTICAL = 0.5
"""Two headlines are near-identical when they share this much of their word pairs (Jaccard)..."""
BOILERPLATE = 50
"""...and one of those pairs is in at most this many distinct headlines. A template is not a story."""

_BLOCK = 2_000
# Thai, Lao, Burmese, Khmer, Japanese and Chinese put no spaces between words, so each character counts as one.
_UNSPACED = r"\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff"
_WORD = re.compile(rf"[{_UNSPACED}]|[^\W{_UNSPACED}]+")


def word_pairs(headline: str) -> tuple[str, ...]:
    """The distinct adjacent words of a headline, ends included, ignoring case and punctuation."""
    plain = re.sub("['\u2019]", "", unicodedata.normalize("NFKC", headline).casefold())
    words = _WORD.findall(plain) or [plain]
    return tuple(sorted(set(map(" ".join, pairwise(["", *words, ""])))))


def stories(experiments: Sequence[str], headlines: Sequence[str]) -> NDArray[np.int64]:
    """Number each row's story: experiments joined by any chain of near-identical headlines."""
    texts, distinct = count_matrix([word_pairs(headline)] for headline in headlines)
    tests, _ = count_matrix([experiment] for experiment in experiments)
    alike = _near_identical(distinct)
    links = sparse.block_array([[None, tests.T @ texts], [sparse.csr_array((texts.shape[1], tests.shape[1])), alike]])
    _, component = connected_components(links, directed=False)
    return np.asarray(component[tests.indices], dtype=np.int64)


def _near_identical(headlines: list[tuple[str, ...]]) -> sparse.coo_array:
    """Every near-identical pair, exactly, without comparing all pairs.

    Two sets that overlap this much must share an element among the rarest few of each (the prefix
    filter of Chaudhuri, Ganti and Kaushik, 2006), so only such candidates are measured.
    """
    sets, _ = count_matrix(headlines)
    sets = sets[:, np.argsort(sets.sum(axis=0), kind="stable")].sorted_indices()
    sizes = np.diff(sets.indptr)
    rarity = np.arange(sets.nnz) - np.repeat(sets.indptr[:-1], sizes)
    rarest = sets.copy()
    rarest.data *= rarity <= np.repeat(sizes - np.ceil(NEAR_IDENTICAL * sizes), sizes)
    rarest.data *= sets.sum(axis=0)[sets.indices] <= BOILERPLATE
    rarest.eliminate_zeros()
    holders = rarest.T.tocsr()

    found = []
    for start in range(0, len(headlines), _BLOCK):
        left, right = sparse.triu(rarest[start : start + _BLOCK] @ holders, k=start + 1).coords
        left = left + start
        shared = (sets[left] * sets[right]).sum(axis=1)
        is_near = shared >= NEAR_IDENTICAL * (sizes[left] + sizes[right] - shared)
        found.append(np.stack([left[is_near], right[is_near]]))
    pairs = np.hstack(found)
    return sparse.coo_array((np.ones(pairs.shape[1]), tuple(pairs)), shape=(len(headlines),) * 2)
