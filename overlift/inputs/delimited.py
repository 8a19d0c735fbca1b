"""CSV and TSV files. Every cell stays text here, because guessed types round decimals and merge ids."""

import csv
import io
from bisect import bisect_right
from collections.abc import Iterator
from itertools import islice, pairwise
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.csv

from overlift.errors import Refusal
from overlift.inputs import aggregates, limits
from overlift.inputs.files import File
from overlift.inputs.header_rows import MOST_TITLE_ROWS, IsHeader, find_header, looks_like_header, whole_header
from overlift.inputs.table import Table

DELIMITERS = ",;\t|"


def read_delimited(file: File, encoding: str | None, is_header: IsHeader) -> Table:
    if encoding and aggregates.is_signed(file.path):
        encoding = "utf-8"  # The setting describes the unit rows that this file was made from.
    encoding = encoding or file.encoding().removesuffix("-SIG")  # Arrow skips the mark itself, and is faster so.
    delimiter, last, header = _split_header(_first_lines(file, encoding), is_header)
    table = Table(str(file), header, first_row=last + 2, expects_decimal_point=delimiter == ",")
    schema = pa.schema([(str(position), pa.string()) for position in range(len(header))])
    batches = _batches(file, table, schema, delimiter, encoding)
    if header[-1:] == [aggregates.SIGNATURE]:
        batches = map(aggregates.unescape, batches)
    table.stream = pa.RecordBatchReader.from_batches(schema, batches)
    return table


class _ShortRows:
    """Arrow can only skip a row that lacks its trailing separators. This pads each one, and puts it back in place."""

    def __init__(self, table: Table, schema: pa.Schema, delimiter: str) -> None:
        self._table, self._schema, self._delimiter = table, schema, delimiter
        self._texts: list[str] = []
        self._places: list[int] = []  # For each, the count of whole rows before it.
        self._skipped = self._passed = 0

    def take(self, row: Any) -> str:
        missing = row.expected_columns - row.actual_columns
        is_note = row.actual_columns == 1 and missing > 1
        is_blank = not row.text.replace(self._delimiter, "").strip()
        if not is_blank and (missing < 0 or is_note or "\n" in row.text or row.text.count('"') % 2):
            self._table.refusal = Refusal(
                f"{self._table.name}, row {row.number}: {row.text[:80]!r} does not have the header's "
                f"{row.expected_columns} fields. Delete it if it is a note or a total; put quotes round any value "
                f"that holds {self._delimiter!r}, and close any quote."
            )
            return "error"
        self._texts.append(
            self._delimiter * (row.expected_columns - 1) if is_blank else row.text + self._delimiter * missing
        )
        self._places.append(row.number - self._table.first_row - self._skipped)
        self._skipped += 1
        return "skip"

    def put_back(self, batch: pa.RecordBatch) -> pa.RecordBatch:
        start, self._passed = self._passed, self._passed + len(batch)
        if not (count := bisect_right(self._places, self._passed)):
            return batch
        padded = pyarrow.csv.read_csv(
            io.BytesIO("\n".join([*self._texts[:count], ""]).encode()),
            pyarrow.csv.ReadOptions(column_names=self._schema.names, block_size=limits.ROW_BYTES),
            pyarrow.csv.ParseOptions(delimiter=self._delimiter, ignore_empty_lines=False),
            pyarrow.csv.ConvertOptions(column_types=self._schema),
        )
        order = np.insert(np.arange(len(batch)), np.array(self._places[:count]) - start, len(batch) + np.arange(count))
        del self._texts[:count], self._places[:count]
        return pa.concat_batches([batch, *padded.to_batches()]).take(pa.Array.from_dlpack(order))


def _batches(file: File, table: Table, schema: pa.Schema, delimiter: str, encoding: str) -> Iterator[pa.RecordBatch]:
    """An error raised here would reach the user wrapped by Arrow and DuckDB, so it is left on the table."""
    short = _ShortRows(table, schema, delimiter)
    reading = pyarrow.csv.ReadOptions(
        use_threads=False,  # Threads would lose the rows' numbers.
        block_size=limits.ROW_BYTES,
        skip_rows=table.first_row - 1,
        column_names=schema.names,
        encoding=encoding,
    )
    parsing = pyarrow.csv.ParseOptions(
        delimiter=delimiter, newlines_in_values=True, ignore_empty_lines=False, invalid_row_handler=short.take
    )
    last_cell = ""
    try:
        with file.open() as opened:
            for batch in pyarrow.csv.open_csv(
                opened, reading, parsing, pyarrow.csv.ConvertOptions(column_types=schema)
            ):
                last_cell = batch.columns[-1][-1].as_py() if len(batch) else last_cell
                yield short.put_back(batch)
        yield short.put_back(pa.record_batch([pa.nulls(0, pa.string())] * len(schema), schema=schema))
    except (pa.ArrowInvalid, UnicodeError, OSError) as error:
        table.refusal = table.refusal or _unreadable(file, error)
    # Arrow lets a quote that never closes run to the end of the file.
    opening, *rest = last_cell.splitlines() or [""]
    if any(line.count(delimiter) == len(schema) - 1 for line in rest):
        table.refusal = Refusal(f"{file}: the quote before {opening[:80]!r} is never closed. Close it.")


def _first_lines(file: File, encoding: str) -> list[str]:
    try:
        with io.TextIOWrapper(file.open(), encoding) as text:
            lines = list(islice(iter(lambda: text.readline(limits.ROW_BYTES), ""), MOST_TITLE_ROWS + 2))
    except (UnicodeError, LookupError) as error:
        raise _unreadable(file, error) from error
    if sum(bool(line.strip()) for line in lines) < 2:
        raise Refusal(f"{file} has no rows of data. Export it again.")
    return [line.removeprefix("\ufeff") for line in lines]


def _split_header(lines: list[str], is_header: IsHeader) -> tuple[str, int, list[str]]:
    """The delimiter, the header's last line, and its names. Where none is recognised, the likeliest row."""
    csv.field_size_limit(max(csv.field_size_limit(), limits.ROW_BYTES))
    splits = {
        delimiter: [next(csv.reader([line], delimiter=delimiter, skipinitialspace=True)) for line in lines]
        for delimiter in DELIMITERS
    }
    for delimiter, rows in splits.items():
        if (above := find_header(rows, is_header)) is not None:
            return delimiter, *whole_header(rows, above, is_header)
    candidates = [
        (delimiter, at)
        for delimiter, rows in splits.items()
        for at, (row, below) in enumerate(pairwise(rows))
        if at < 3 or len(row) <= len(below)
    ]
    delimiter, at = max(candidates, key=lambda each: looks_like_header(splits[each[0]][each[1]]))
    return delimiter, *whole_header(splits[delimiter], at, is_header)


def _unreadable(file: File, error: Exception) -> Refusal:
    if isinstance(error, UnicodeError | LookupError) or "UTF8" in str(error):
        return Refusal(
            f"{file} can't be decoded ({error}). Save it as UTF-8, "
            'or name its encoding in the settings, such as encoding = "cp932" for Japanese (Shift-JIS), '
            '"gb18030" for Chinese, "cp949" for Korean or "cp1251" for Cyrillic.'
        )
    if "straddl" in str(error):
        return Refusal(f"{file} has a row of over {limits.ROW_BYTES:,} bytes. Look for an unclosed quote.")
    return Refusal(f"{file} can't be read: {error}")
