"""Ridge regression on word and character n-grams, fitted to differences within contests."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from scipy.sparse.linalg import LinearOperator, cg

from overlift.headlines.counts import count_matrix
from overlift.headlines.examples import Examples

PENALTY = 2500.0
LETTER_SCALE = 0.5


def cross_fit(examples: Examples) -> NDArray[np.float64]:
    """Each example's predicted log lift, from a model that never saw its fold."""
    features = _Features(examples.headlines.tolist())
    scores = np.empty(len(examples.folds))
    for fold in np.unique(examples.folds):
        held_out = examples.folds == fold
        scores[held_out] = features.predict(features.fit(examples.where(~held_out), ~held_out))[held_out]
    return scores


def score(examples: Examples, drafts: Sequence[str]) -> NDArray[np.float64]:
    """Each draft's predicted log lift, from a model of all the examples."""
    features = _Features([*examples.headlines, *drafts])
    is_example = np.arange(len(examples.headlines) + len(drafts)) < len(examples.headlines)
    return features.predict(features.fit(examples, is_example))[~is_example]


class _Features:
    """The design matrix, kept as (headlines x terms) times (terms x letter runs).

    A word's letters are the same wherever it appears, so the two factors are far smaller than their
    product. No feature depends on other headlines, so listing a headline here teaches the model nothing.
    """

    def __init__(self, headlines: list[str]) -> None:
        self.terms, vocabulary = count_matrix(map(_terms, headlines))
        self.letters = LETTER_SCALE * count_matrix(map(_letter_runs, vocabulary))[0]

    def fit(self, examples: Examples, rows: NDArray[np.bool_]) -> NDArray[np.float64]:
        """Solve the dual problem by conjugate gradients, and return a coefficient for each term."""
        terms, root = self.terms[rows], np.sqrt(examples.weights)
        totals = np.bincount(examples.contests, examples.weights)[examples.contests]

        def within(values: NDArray[np.float64]) -> NDArray[np.float64]:
            return root * (
                values - np.bincount(examples.contests, examples.weights * values)[examples.contests] / totals
            )

        def coefficients(dual: NDArray[np.float64]) -> NDArray[np.float64]:
            by_term = terms.T @ (root * dual)
            return np.asarray(by_term + self.letters @ (self.letters.T @ by_term))

        system = LinearOperator(
            (len(root), len(root)),
            lambda dual: within(terms @ coefficients(dual)) + PENALTY * dual,
            dtype=float,
        )
        dual, _ = cg(system, within(examples.log_lifts), rtol=1e-3)
        return coefficients(dual)

    def predict(self, coefficients: NDArray[np.float64]) -> NDArray[np.float64]:
        return np.asarray(self.terms @ coefficients)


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
