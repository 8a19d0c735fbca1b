"""The connection that a build works in: scratch tables in memory, stored ones in `results`."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import duckdb

from overlift import udfs
from overlift.errors import Refusal
from overlift.runner.macros import read_macros
from overlift.runner.templates import literal

OLDEST_READER = "v1.4.0"
DISK_FAULTS = (duckdb.IOException, duckdb.FatalException, duckdb.TransactionException)


def connect(workspace: Path, results: Path | str = ":memory:") -> duckdb.DuckDBPyConnection:
    connection = duckdb.connect(
        config={
            "temp_directory": str(workspace / "spill"),
            "storage_compatibility_version": OLDEST_READER,
            "autoinstall_known_extensions": False,
        }
    )
    # A draft that is cut short is thrown away, so it needs no write-ahead log.
    connection.execute(
        f"set global timezone = 'UTC'; attach {literal(results)} as results (recovery_mode no_wal_writes)"
    )
    udfs.register(connection)
    return _configure(connection)


@contextmanager
def writing(workspace: Path, results: Path | str = ":memory:") -> Iterator[duckdb.DuckDBPyConnection]:
    """A build's connection. A disk that fills at any point of the build is a refusal."""
    try:
        with closing(connect(workspace, results)) as connection:
            yield connection
    except DISK_FAULTS as error:
        reason = str(error).splitlines()[0][:300]
        raise Refusal(f"The output could not be written: {reason}. Free some space, or use another --out.") from error


def cursor(connection: duckdb.DuckDBPyConnection) -> duckdb.DuckDBPyConnection:
    """Another connection to the same build, for another thread."""
    return _configure(connection.cursor())


def create_macros(connection: duckdb.DuckDBPyConnection) -> None:
    connection.begin()
    for macro in read_macros():
        if macro.is_stored:
            macro.create(connection, "results")
            what = "macro table" if macro.is_table else "macro"
            connection.execute(f"comment on {what} results.{macro.name} is {literal(macro.description)}")
    connection.commit()
    for macro in read_macros():
        if not macro.is_stored:
            macro.create(connection, "memory")


def _configure(connection: duckdb.DuckDBPyConnection) -> duckdb.DuckDBPyConnection:
    return connection.execute("set search_path = 'memory,results'; set enable_progress_bar = false")
