"""Sparse counts of terms. scikit-learn's vectorisers take longer to import than these take to run."""

from collections.abc import Hashable, Iterable
from typing import TypeVar

import numpy as np
from scipy import sparse

Term = TypeVar("Term", bound=Hashable)


def count_matrix(rows: Iterable[Iterable[Term]]) -> tuple[sparse.csr_array, list[Term]]:
    """How often each row holds each term, and the terms in order of first appearance."""
    columns: dict[Term, int] = {}
    indices: list[int] = []
    ends = [0]
    for row in rows:
        indices += [columns.setdefault(term, len(columns)) for term in row]
        ends.append(len(indices))
    counts = sparse.csr_array(
        (np.ones(len(indices)), np.array(indices, dtype=np.int32), np.array(ends, dtype=np.int32)),
        shape=(len(ends) - 1, len(columns)),
    )
    counts.sum_duplicates()
    return counts, list(columns)
