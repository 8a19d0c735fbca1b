"""Opens each format of file as a Table."""

import glob
import hashlib
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import duckdb
import pyarrow as pa

from overlift.engine.templates import identifier, literal
from overlift.errors import Refusal
from overlift.inputs.delimited import read_delimited
from overlift.inputs.files import FORMATS, File, PassedOver
from overlift.inputs.table import IsHeader, Table


def read_files(
    connection: duckdb.DuckDBPyConnection,
    files: list[File],
    encoding: str,
    is_header: IsHeader,
    passed_over: PassedOver,
) -> Iterator[Table]:
    """Spend each table's stream before asking for the next. Parquet files that match share a table."""
    alike = defaultdict(list)
    for file in files:
        with refusing(str(file)):
            match file.format:
                case "text":
                    yield read_delimited(file.path, encoding, is_header)
                case "workbook":
                    from overlift.inputs.workbooks import read_workbook

                    yield from read_workbook(file, is_header, passed_over)
                case "parquet":
                    pattern = glob.escape(str(file.path))
                    scan = connection.sql(f"from read_parquet({literal(pattern)}, hive_types_autocast = false)")
                    alike[tuple(scan.columns), str(scan.types)].append((str(file), pattern))
                case "json" | "database" | "query":
                    with _open_apart(file) as apart:
                        yield _stream(str(file), _select(apart, file))
                case _:
                    known = ", ".join(suffix for suffixes in FORMATS.values() for suffix in suffixes)
                    raise Refusal(f"{file}: can't tell its format. Its name must end in one of {known}.")
    for (header, _), group in alike.items():
        yield Table(group[0][0], list(header), parquet=[pattern for _, pattern in group])


def read_frame(frame: Any, name: str) -> tuple[Table, str]:
    """A pandas, Polars or Arrow table, and a hash of its contents."""
    with refusing(name):
        if hasattr(frame, "iloc"):
            frame = frame.reset_index(drop=not any(frame.index.names)).rename(columns=str)
            # Python objects of mixed types have no Arrow type.
            frame = frame.astype(dict.fromkeys(frame.columns[frame.dtypes == "object"], "string"))
        elif not hasattr(frame, "__arrow_c_stream__"):
            raise Refusal(f"Can't read a {type(frame).__name__}. Give a path or a DataFrame.")
        rows = pa.table(frame).replace_schema_metadata()
    digest = hashlib.sha256(rows.schema.serialize())
    for batch in rows.to_batches():
        digest.update(batch.serialize())
    return Table(name, rows.column_names, rows.to_reader()), digest.hexdigest()


@contextmanager
def refusing(name: str) -> Iterator[None]:
    try:
        yield
    except (duckdb.Error, pa.ArrowException, OSError, ValueError) as error:
        raise Refusal(f"{name} can't be read: {error}") from error


def _stream(name: str, rows: duckdb.DuckDBPyRelation) -> Table:
    return Table(name, rows.columns, rows.to_arrow_reader())


def _open_apart(file: File) -> duckdb.DuckDBPyConnection:
    """A connection of its own, so that a user's query sees nothing of the build."""
    is_database = file.format == "database"
    apart = duckdb.connect(file.path if is_database else ":memory:", read_only=is_database)
    return apart.execute("set timezone = 'UTC'; set autoinstall_known_extensions = false")


def _select(apart: duckdb.DuckDBPyConnection, file: File) -> duckdb.DuckDBPyRelation:
    if file.format == "json":
        path = glob.escape(str(file.path))
        keys = apart.read_json(path, sample_size=-1, maximum_depth=1).columns
        if keys == ["json"]:  # DuckDB's name for whatever is not a record.
            raise Refusal(f"{file} has no rows of data. It must be a list of flat records, or have one on each line.")
        return apart.read_json(path, columns=dict.fromkeys(keys, "varchar"), records="true")
    if file.format == "database":
        names = [name for (name,) in apart.sql("show tables").fetchall()]
        name = file.table if file.table and "." in file.table else file.choose("table", names)
        return apart.sql(f"from {'.'.join(map(identifier, name.split('.')))}")
    statements = apart.extract_statements(file.path.read_text("utf-8-sig"))
    if [statement.type for statement in statements] != [duckdb.StatementType.SELECT]:
        raise Refusal(f"{file} must hold one select and nothing else.")
    apart.execute(f"set file_search_path = {literal(file.path.parent)}")
    return apart.sql(statements[0].query)
