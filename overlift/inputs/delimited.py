"""CSV and TSV files. Every cell stays text here, because guessed types round decimals and merge ids."""

import csv
import gzip
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.csv

from overlift.errors import Refusal
from overlift.inputs import aggregates, limits
from overlift.inputs.table import MOST_TITLE_ROWS, IsHeader, Table, find_header

DELIMITERS = ",;\t|"


def read_delimited(path: Path, encoding: str, is_header: IsHeader) -> Table:
    if encoding != "utf-8" and aggregates.is_signed(path):
        encoding = "utf-8"  # The setting describes the unit rows that this file was made from.
    delimiter, above, header = _split_header(_first_lines(path, encoding), is_header)
    table = Table(str(path), header, first_row=above + 2, expects_decimal_point=delimiter == ",")
    schema = pa.schema([(str(position), pa.string()) for position in range(len(header))])
    table.stream = pa.RecordBatchReader.from_batches(schema, _batches(table, schema, delimiter, encoding))
    return table


def _batches(table: Table, schema: pa.Schema, delimiter: str, encoding: str) -> Iterator[pa.RecordBatch]:
    """An error raised here would reach the user wrapped by Arrow and DuckDB, so it is left on the table."""
    path = Path(table.name)

    def skip_if_blank(row: Any) -> str:
        if not row.text.replace(delimiter, "").strip():
            table.skipped_rows.append(row.number)
            return "skip"
        table.refusal = Refusal(
            f"{path}, row {row.number}: {row.text[:80]!r} does not have the header's {len(schema)} fields. "
            f"Delete it if it is a note; put quotes round any value that holds {delimiter!r}."
        )
        return "error"

    reading = pyarrow.csv.ReadOptions(
        use_threads=False,  # Threads would lose the rows' numbers.
        block_size=limits.ROW_BYTES,
        skip_rows=table.first_row - 1,
        column_names=schema.names,
        encoding=encoding,
    )
    parsing = pyarrow.csv.ParseOptions(
        delimiter=delimiter,
        newlines_in_values=True,
        ignore_empty_lines=False,
        invalid_row_handler=skip_if_blank,
    )
    last_cell = ""
    try:
        with pa.input_stream(path, compression="gzip" if _is_gzip(path) else None) as file:
            as_text = pyarrow.csv.ConvertOptions(column_types=schema)
            for batch in pyarrow.csv.open_csv(file, reading, parsing, as_text):
                last_cell = batch.columns[-1][-1].as_py() if len(batch) else last_cell
                yield batch
    except (pa.ArrowInvalid, UnicodeError, OSError) as error:
        table.refusal = table.refusal or _unreadable(path, error)
    # Arrow lets a quote that never closes run to the end of the file.
    opening, *rest = last_cell.splitlines() or [""]
    if any(line.count(delimiter) == len(schema) - 1 for line in rest):
        table.refusal = Refusal(f"{path}: the quote before {opening[:80]!r} is never closed. Close it.")


def _is_gzip(path: Path) -> bool:
    return path.suffix.lower() == ".gz"


def _first_lines(path: Path, encoding: str) -> list[str]:
    try:
        with (gzip.open if _is_gzip(path) else open)(path, "rt", encoding=encoding) as file:
            lines = list(islice(iter(lambda: file.readline(limits.ROW_BYTES), ""), MOST_TITLE_ROWS + 1))
    except (UnicodeError, LookupError, EOFError) as error:
        raise _unreadable(path, error) from error
    if sum(bool(line.strip()) for line in lines) < 2:
        raise Refusal(f"{path} has no rows of data. Export it again.")
    return [line.removeprefix("\ufeff") for line in lines]


def _split_header(lines: list[str], is_header: IsHeader) -> tuple[str, int, list[str]]:
    """The delimiter, the count of lines above the header, and the header: failing that, the widest row."""
    csv.field_size_limit(max(csv.field_size_limit(), limits.ROW_BYTES))
    splits = {
        delimiter: [next(csv.reader([line], delimiter=delimiter, skipinitialspace=True)) for line in lines]
        for delimiter in DELIMITERS
    }
    for delimiter, rows in splits.items():
        if (above := find_header(rows, is_header)) is not None:
            return delimiter, above, rows[above]
    candidates = [(delimiter, *row) for delimiter, rows in splits.items() for row in enumerate(rows[:3])]
    return max(candidates, key=lambda candidate: len(candidate[2]))


def _unreadable(path: Path, error: Exception) -> Refusal:
    if isinstance(error, UnicodeError | LookupError) or "UTF8" in str(error):
        return Refusal(
            f"{path} can't be decoded ({error}). Save it as UTF-8, "
            'or name its encoding in the settings, such as encoding = "cp1252".'
        )
    if "straddl" in str(error):
        return Refusal(f"{path} has a row of over {limits.ROW_BYTES:,} bytes. Look for an unclosed quote.")
    return Refusal(f"{path} can't be read: {error}")
