"""What a local judge learns from: headlines, and how each did against the others in its contest."""

import hashlib
from dataclasses import dataclass, fields, replace
from typing import Self

import duckdb
import numpy as np
from numpy.typing import NDArray

from overlift.engine.tables import Tables
from overlift.errors import Refusal


@dataclass(frozen=True)
class Examples:
    """One entry per row of the `headline_examples` table."""

    headlines: NDArray[np.object_]
    contests: NDArray[np.int64]
    log_lifts: NDArray[np.float64]
    weights: NDArray[np.float64]
    folds: NDArray[np.int64]

    @classmethod
    def read(cls, tables: duckdb.DuckDBPyConnection) -> Self:
        columns = required(tables, "headline_examples").fetchnumpy()
        return cls(*(np.asarray(columns[name]) for name in ("headline", "contest", "log_lift", "weight", "fold")))

    def in_folds(self, count: int) -> Self:
        return replace(self, folds=self.folds % count)

    def where(self, keep: NDArray[np.bool_]) -> Self:
        return type(self)(*(getattr(self, field.name)[keep] for field in fields(self)))

    def fingerprint(self) -> str:
        """Changes whenever a model trained on these examples would."""
        columns = [getattr(self, field.name).tolist() for field in fields(self)]
        return hashlib.sha256(repr(columns).encode()).hexdigest()


def required(tables: duckdb.DuckDBPyConnection, name: str) -> duckdb.DuckDBPyRelation:
    """A table that a command can't do without. If the build skipped it, the refusal gives the reason."""
    model = Tables(tables).model(name)
    if model is None:
        raise Refusal(f"This history was built without {name}. Rebuild it with `overlift report`.")
    if not model["row_count"]:
        raise Refusal(f"This history can't be used to judge headlines: {model['skipped_reason']}.")
    return tables.table(name)
