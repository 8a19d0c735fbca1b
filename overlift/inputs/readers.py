"""Opens each format of file as a Table."""

import glob
import hashlib
import io
import shutil
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import duckdb
import pyarrow as pa

from overlift.engine.templates import identifier, literal
from overlift.errors import Refusal
from overlift.inputs import queries
from overlift.inputs.delimited import read_delimited
from overlift.inputs.files import FORMATS, File, PassedOver
from overlift.inputs.header_rows import IsHeader
from overlift.inputs.table import Table, as_text

SQLITE = b"SQLite format 3"


def read_files(
    connection: duckdb.DuckDBPyConnection,
    files: list[File],
    encoding: str | None,
    is_header: IsHeader,
    passed_over: PassedOver,
) -> Iterator[Table]:
    """Spend each table's stream before asking for the next. Parquet files that match share a table."""
    alike = defaultdict(list)
    for file in files:
        with refusing(str(file)):
            if file.format == "parquet":
                scan = connection.read_parquet(glob.escape(str(file.path)), hive_partitioning=False)
                added = file.folder_columns(but=scan.columns)
                # A scan takes a column from every folder or from none.
                if not added or added == file.folder_columns():
                    alike[(*scan.columns, *added), str(scan.types), bool(added)].append(file)
                    continue
            for table in _read(file, encoding, is_header, passed_over):
                yield _add_columns(table, file.folder_columns(but=table.header))
    for (header, _, is_partitioned), group in alike.items():
        patterns = [glob.escape(str(file.path)) for file in group]
        yield Table(str(group[0]), list(header), parquet=patterns, is_partitioned=is_partitioned)


def _read(file: File, encoding: str | None, is_header: IsHeader, passed_over: PassedOver) -> Iterator[Table]:
    match file.format:
        case "text":
            yield read_delimited(file, encoding, is_header)
        case "workbook":
            from overlift.inputs.workbooks import read_workbook

            yield from read_workbook(file, is_header, passed_over)
        case "json":
            with _open_apart(file) as apart, _as_utf8(file) as path:
                yield _read_records(apart, file, glob.escape(str(path)))
        case "parquet" | "database" | "query":
            with _open_apart(file) as apart:
                rows = _select(apart, file)
                yield Table(str(file), rows.columns, rows.to_arrow_reader())
        case _:
            known = ", ".join(suffix for suffixes in FORMATS.values() for suffix in suffixes)
            raise Refusal(f"{file}: can't tell its format. Its name must end in one of {known}.")


def _add_columns(table: Table, values: dict[str, str | None]) -> Table:
    if values:
        schema = pa.schema([*table.stream.schema, *((name, pa.string()) for name in values)])
        cells = [pa.scalar(value, pa.string()) for value in values.values()]
        batches = (
            pa.record_batch([*batch.columns, *(_beside(batch, cell) for cell in cells)], schema=schema)
            for batch in table.stream
        )
        table.header, table.stream = [*table.header, *values], pa.RecordBatchReader.from_batches(schema, batches)
    return table


def _beside(batch: pa.RecordBatch, cell: pa.Scalar) -> pa.Array:
    """The cell on every row. A blank row of text stays blank."""
    import pyarrow.compute as pc

    if set(batch.schema.types) - {pa.string(), pa.large_string()}:
        return pa.repeat(cell, len(batch))
    joined = pc.binary_join_element_wise(
        *(each.cast(pa.string()) for each in batch.columns), "", null_handling="replace"
    )
    return pc.if_else(pc.equal(pc.utf8_trim_whitespace(joined), ""), None, cell)


def read_frame(frame: Any, name: str) -> tuple[Table, str]:
    """A pandas, Polars or Arrow table, and a hash of its contents."""
    is_mixed = False
    with refusing(name):
        if hasattr(frame, "iloc"):
            frame = frame.reset_index(drop=not any(frame.index.names)).rename(columns=str)
            is_mixed = _objects_to_text(frame)
        elif not hasattr(frame, "__arrow_c_stream__"):
            raise Refusal(f"Can't read a {type(frame).__name__}. Give a path or a DataFrame.")
        rows = pa.table(frame).replace_schema_metadata()
    digest = hashlib.sha256(rows.schema.serialize())
    for batch in rows.to_batches():
        digest.update(batch.serialize())
    return Table(name, rows.column_names, rows.to_reader(), marks_numbers=is_mixed), digest.hexdigest()


def _objects_to_text(frame: Any) -> bool:
    """Python objects of mixed types have no Arrow type. Returns whether numbers were among them, and are marked."""
    from pandas.api.types import infer_dtype

    objects = frame.columns[frame.dtypes == "object"]
    is_mixed = any(infer_dtype(frame[name]).startswith(("mixed", "floating")) for name in objects)
    for name in frame.select_dtypes(["object", "string"]) if is_mixed else objects:
        frame[name] = (frame[name].map(as_text, na_action="ignore") if is_mixed else frame[name]).astype("string")
    return is_mixed


@contextmanager
def refusing(name: str) -> Iterator[None]:
    try:
        yield
    except (duckdb.Error, pa.ArrowException, OSError, ValueError) as error:
        raise Refusal(f"{name} can't be read: {error}") from error


def _open_apart(file: File) -> duckdb.DuckDBPyConnection:
    """A connection of its own, so that a user's query sees nothing of the build."""
    is_database = file.format == "database"
    if is_database:
        with file.open() as opened:
            if opened.read(len(SQLITE)) == SQLITE:  # DuckDB would download an extension for it.
                raise Refusal(f"{file} is a SQLite database. Export the table as CSV, and name that file.")
    apart = duckdb.connect(file.path if is_database else ":memory:", read_only=is_database)
    return apart.execute("set timezone = 'UTC'; set autoinstall_known_extensions = false")


@contextmanager
def _as_utf8(file: File) -> Iterator[Path]:
    """DuckDB reads JSON only in UTF-8."""
    if (encoding := file.encoding()) == "utf-8":
        yield file.path
        return
    with TemporaryDirectory() as folder, io.TextIOWrapper(file.open(), encoding) as text:
        path = Path(folder, "records.json")
        with path.open("w", encoding="utf-8") as copy:
            shutil.copyfileobj(text, copy)
        yield path


def _read_records(apart: duckdb.DuckDBPyConnection, file: File, path: str) -> Table:
    # By default, many keys or rare ones would be taken for one column of maps.
    keys = apart.read_json(
        path,
        sample_size=-1,
        maximum_depth=1,
        field_appearance_threshold=0.0,
        map_inference_threshold=-1,
        hive_partitioning=False,
    ).columns
    if keys == ["json"]:  # DuckDB's name for whatever is not a record.
        raise Refusal(f"{file} has no rows of data. It must be a list of flat records, or have one on each line.")
    records = apart.read_json(path, columns=dict.fromkeys(keys, "json"), records="true", hive_partitioning=False)
    records.create_view("records")
    cells = apart.sql(queries.render("records", positions=range(len(keys))))
    return Table(str(file), keys, cells.to_arrow_reader(), marks_numbers=True)


def _select(apart: duckdb.DuckDBPyConnection, file: File) -> duckdb.DuckDBPyRelation:
    if file.format == "parquet":
        return apart.read_parquet(glob.escape(str(file.path)), hive_partitioning=False)
    if file.format == "database":
        names = [name for (name,) in apart.sql("show tables").fetchall()]
        name = file.table if file.table and "." in file.table else file.choose("table", names)
        return apart.sql(f"from {'.'.join(map(identifier, name.split('.')))}")
    statements = apart.extract_statements(file.path.read_text("utf-8-sig"))
    if [statement.type for statement in statements] != [duckdb.StatementType.SELECT]:
        raise Refusal(f"{file} must hold one select and nothing else.")
    apart.execute(f"set file_search_path = {literal(file.path.parent)}")
    return apart.sql(statements[0].query)
