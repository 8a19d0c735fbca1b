"""The finished tables of a results.duckdb, as the figures, the page and the server read them."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from decimal import Decimal
from pathlib import Path
from typing import TYPE_CHECKING, Any

import duckdb

from overlift.engine.results import open_history

if TYPE_CHECKING:
    import pandas as pd

Row = dict[str, Any]


def fetch(relation: duckdb.DuckDBPyRelation) -> list[Row]:
    """A relation's rows. Decimals become floats, so that 0.3 in SQL equals 0.3 in a template."""
    names = relation.columns
    return [
        {name: float(cell) if isinstance(cell, Decimal) else cell for name, cell in zip(names, row, strict=True)}
        for row in relation.fetchall()
    ]


@dataclass(frozen=True)
class Tables:
    """Reads small tables whole, once. With a `metric`, a table that has that column shows only its rows."""

    connection: duckdb.DuckDBPyConnection
    metric: str | None = None
    _read: dict[str, list[Row]] = field(default_factory=dict)

    def of_metric(self, metric: str | None) -> "Tables":
        return replace(self, metric=metric)

    def _whole(self, table: str) -> list[Row]:
        if table not in self._read:
            self._read[table] = fetch(self.connection.table(table))
        return self._read[table]

    def model(self, table: str) -> Row | None:
        models = (model for model in self._whole("models") if model["kind"] != "macro")
        return next((model for model in models if model["name"] == table), None)

    def rows(self, table: str, /, **where: Any) -> list[Row]:
        """The rows whose columns equal `where`, in stored order. A table that wasn't built has none."""
        rows = self._whole(table) if table in ("run", "models") or self.model(table) else []
        if self.metric is not None and rows and "metric" in rows[0]:
            where = {"metric": self.metric} | where
        return [row for row in rows if all(row[name] == value for name, value in where.items())]

    def row(self, table: str, /, **where: Any) -> Row | None:
        return next(iter(self.rows(table, **where)), None)

    def frame(self, table: str, /, **where: Any) -> "pd.DataFrame":
        """The same rows for plotnine, with every column, and with NULL numbers as NaN."""
        import pandas as pd

        relation = self.connection.table(table)
        numbers = {name: float for name, kind in zip(relation.columns, relation.types, strict=True) if kind == "DOUBLE"}
        return pd.DataFrame(self.rows(table, **where), columns=relation.columns).astype(numbers)

    def is_by_metric(self, table: str) -> bool:
        return any("metric" in row for row in self.of_metric(None).rows(table)[:1])

    def why_empty(self, table: str) -> str | None:
        """The reason that the build recorded for skipping a table."""
        return (self.model(table) or {}).get("skipped_reason")

    @property
    def run(self) -> Row:
        run = self._whole("run")[0]
        return run | {name: json.loads(run[name]) for name in ("settings", "inputs", "versions")}

    @property
    def settings(self) -> Row:
        settings: Row = self.run["settings"]
        return settings

    @property
    def metrics(self) -> list[str]:
        """Every metric's name, the lead metric first."""
        return [row["metric"] for row in sorted(self._whole("metrics"), key=lambda row: row["position"])]


@contextmanager
def read_tables(folder: Path) -> Iterator[Tables]:
    with open_history(folder) as connection:
        yield Tables(connection)
