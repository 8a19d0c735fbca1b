"""Ridge regression on word and character n-grams, fitted to differences within contests."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from overlift.headlines.counts import count_matrix
from overlift.headlines.examples import Examples

PENALTY = 2500.0
LETTER_SCALE = 0.5
TOLERANCE = 1e-3


def cross_fit(examples: Examples) -> NDArray[np.float64]:
    """Each example's predicted log lift, from a model that never saw its fold."""
    features = _Features(examples.headlines.tolist())
    folds, own = np.unique(examples.folds, return_inverse=True)
    return features.fit(examples, examples.folds[:, None] != folds)[np.arange(len(own)), own]


def score(examples: Examples, drafts: Sequence[str]) -> NDArray[np.float64]:
    """Each draft's predicted log lift, from a model of all the examples."""
    features = _Features([*examples.headlines, *drafts])
    count = len(examples.headlines)
    return features.fit(examples, np.full((count, 1), True))[count:, 0]


class _Features:
    """The design matrix, kept as (headlines x terms) times (terms x letter runs).

    A word's letters are the same wherever it appears, so the two factors are far smaller than their
    product. No feature depends on other headlines, so listing a headline here teaches the model nothing.
    """

    def __init__(self, headlines: list[str]) -> None:
        self.terms, vocabulary = count_matrix(map(_terms, headlines))
        self.letters = LETTER_SCALE * count_matrix(map(_letter_runs, vocabulary))[0]

    def fit(self, examples: Examples, is_trained: NDArray[np.bool_]) -> NDArray[np.float64]:
        """Every headline's score under several models, a column each. The examples are the first headlines.

        A model trains on the whole contests that its column of `is_trained` marks. They share each pass over the terms.
        """
        terms = self.terms[: len(is_trained)]
        root = np.sqrt(examples.weights)[:, None] * is_trained
        members = count_matrix([contest] for contest in examples.contests.tolist())[0]
        shares = sparse.csr_array(members.T * (examples.weights / (members @ (members.T @ examples.weights))))

        def within(values: NDArray[np.float64]) -> NDArray[np.float64]:
            return root * (values - members @ (shares @ values))

        def coefficients(dual: NDArray[np.float64]) -> NDArray[np.float64]:
            by_term = terms.T @ (root * dual)
            return by_term + self.letters @ (self.letters.T @ by_term)

        dual = _solve(
            lambda dual: within(terms @ coefficients(dual)) + PENALTY * dual, within(examples.log_lifts[:, None])
        )
        return self.terms @ coefficients(dual)


def _solve(
    system: Callable[[NDArray[np.float64]], NDArray[np.float64]], targets: NDArray[np.float64]
) -> NDArray[np.float64]:
    """Conjugate gradients on each column by itself. SciPy's takes one column at a time, which is slower."""
    solution, residual, direction = np.zeros_like(targets), targets.copy(), targets
    size = first_size = _dots(residual, residual)
    while (is_open := size > TOLERANCE**2 * first_size).any():
        image = system(direction)
        step = np.divide(size, _dots(direction, image), out=np.zeros_like(size), where=is_open)
        solution += step * direction
        residual -= step * image
        size, last_size = _dots(residual, residual), size
        direction = residual + np.divide(size, last_size, out=np.zeros_like(size), where=is_open) * direction
    return solution


def _dots(left: NDArray[np.float64], right: NDArray[np.float64]) -> NDArray[np.float64]:
    return np.einsum("ij,ij->j", left, right)


def _terms(headline: str) -> list[str]:
    """Words and marks, adjacent pairs of them, and the headline's length and shouting."""
    text = unicodedata.normalize("NFKC", headline).replace("\u2019", "'")
    words = re.findall(r"\w+(?:'\w+)*|[^\w\s]", text)
    shouts = ["\tcapitals" for word in words if len(word) > 2 and word.isupper()]
    words = [word.casefold() for word in words]
    lengths = [f"\tover{length}" for length in range(0, min(len(text), 120), 10)]
    return [*words, *map(" ".join, pairwise(["", *words, ""])), *shouts, *lengths]


def _letter_runs(term: str) -> list[str]:
    if " " in term or "\t" in term:
        return []
    word = f" {re.sub('[0-9]', '0', term)} "
    return [word[start : start + size] for size in (2, 3, 4, 5) for start in range(len(word) - size + 1)]
