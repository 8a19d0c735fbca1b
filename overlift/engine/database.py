"""The database that a run works in: scratch tables in memory, stored ones in `results`."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import duckdb

from overlift.engine.macros import called_by, read_macros
from overlift.engine.results import INTERNAL
from overlift.engine.templates import literal
from overlift.errors import Refusal

OLDEST_READER = "v1.4.0"
DISK_FAULTS = (duckdb.IOException, duckdb.FatalException, duckdb.TransactionException)


class Database:
    """Makes each macro when a query first calls it, because making them all takes longer than a short command."""

    def __init__(self, connection: duckdb.DuckDBPyConnection) -> None:
        self.connection = _configure(connection)
        self._macros: set[str] = set()

    def cursor(self) -> duckdb.DuckDBPyConnection:
        """Another connection to the same database, for another thread."""
        return _configure(self.connection.cursor())

    def execute(self, query: str, parameters: Any = None) -> duckdb.DuckDBPyConnection:
        self.make_macros_for(query)
        return self.connection.execute(query, parameters)

    def make_macros_for(self, query: str) -> None:
        for macro in called_by(query):
            if macro.name not in self._macros:
                macro.create(self.connection, "memory")
                self._macros.add(macro.name)

    def store_macros(self) -> None:
        """Put the formulas into the results, where analysts can call them."""
        self.connection.begin()
        for macro in read_macros().values():
            if macro.is_stored:
                macro.create(self.connection, "results.main")
                what = "macro table" if macro.is_table else "macro"
                self.connection.execute(f"comment on {what} results.main.{macro.name} is {literal(macro.description)}")
                self._macros.add(macro.name)
        self.connection.commit()


@contextmanager
def open_database(workspace: Path, results: Path | str = ":memory:") -> Iterator[Database]:
    """It spills into `workspace`. A disk that fills at any point is a refusal."""
    config: dict[str, Any] = {
        "temp_directory": str(workspace / "spill"),
        "storage_compatibility_version": OLDEST_READER,
        "autoinstall_known_extensions": False,
    }
    try:
        with duckdb.connect(config=config) as connection:
            connection.execute("set global timezone = 'UTC'")
            # A draft that is cut short is thrown away, so it needs no write-ahead log.
            connection.execute(f"attach {literal(results)} as results (recovery_mode no_wal_writes)")
            connection.execute(f"create schema if not exists results.{INTERNAL}")
            yield Database(connection)
    except DISK_FAULTS as error:
        reason = str(error).splitlines()[0][:300]
        raise Refusal(f"The output could not be written: {reason}. Free some space, or use another --out.") from error


def _configure(connection: duckdb.DuckDBPyConnection) -> duckdb.DuckDBPyConnection:
    connection.execute(f"set search_path = 'memory.main,results.{INTERNAL},results.main'")
    return connection.execute("set enable_progress_bar = false")
