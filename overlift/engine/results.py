"""Opens a results.duckdb that an earlier run wrote."""

from pathlib import Path

import duckdb

from overlift.engine.templates import literal
from overlift.errors import Refusal

FORMAT_VERSION = 2
DATABASE = "results.duckdb"
INTERNAL = "internal"
"""The schema of the stored tables that the manual does not name, and that may change in any release."""
MARK = "written by overlift"
"""Near the start of each file of a report: a rebuild replaces only files that hold it."""


def open_history(folder: Path) -> duckdb.DuckDBPyConnection:
    """A read-only connection to the results in `folder`, whose tables and macros need no prefix."""
    file = folder if folder.is_file() else folder / DATABASE
    if not file.exists():
        raise Refusal(f"There is no {file}. Make it with `overlift report SOURCE --out {folder}`.")
    # Attached to a database of its own, because duckdb.connect(file) can return a cached, replaced file.
    connection = duckdb.connect(config={"autoinstall_known_extensions": False})
    try:
        connection.execute(f"attach {literal(file)} as results (type duckdb, read_only); use results")
        ((version,),) = connection.execute("select format_version from run").fetchall()
        if version > 1:
            connection.execute(f"set search_path = 'results.{INTERNAL},results.main'")
    except (duckdb.Error, ValueError) as error:
        connection.close()
        if any(sign in str(error) for sign in ("Could not set lock", "already open", "handle conflict")):
            raise Refusal(
                f"{file} is open for writing elsewhere. Close it, or reopen it read-only (duckdb -readonly)."
            ) from error
        raise Refusal(
            f"{file} is damaged, or is not a database that overlift wrote. Move it away, or use another folder."
        ) from error
    if version > FORMAT_VERSION:
        connection.close()
        raise Refusal(f"{file} has format {version}, from a later overlift. Upgrade to read it.")
    return connection
