"""Workbooks: a Table for each sheet that has a header."""

from array import array
from collections.abc import Iterator
from itertools import accumulate
from typing import Any

import pyarrow as pa
from python_calamine import CalamineError, CalamineWorkbook, load_workbook

from overlift.errors import Refusal
from overlift.inputs.files import File, PassedOver
from overlift.inputs.formulas import uncalculated
from overlift.inputs.header_rows import MOST_TITLE_ROWS, IsHeader, find_header, looks_like_header, whole_header
from overlift.inputs.table import Table, as_text

Rows = list[list[str]]


def read_workbook(file: File, is_header: IsHeader, passed_over: PassedOver) -> Iterator[Table]:
    try:
        with load_workbook(file.path) as book:
            names = [file.choose("sheet", book.sheet_names)] if file.table else book.sheet_names
            cells = {name: _cells(book, name, has_merges=file.suffix != ".ods") for name in names}
    except CalamineError as error:
        raise Refusal(f"{file} can't be read as a workbook: {error}") from error
    sheets = {name: [list(map(as_text, row)) for row in rows] for name, rows in cells.items() if rows}
    headers = _find_headers({name: rows[:MOST_TITLE_ROWS] for name, rows in sheets.items()}, is_header)
    if not headers:
        raise Refusal(f"{file} has no rows of data. Export it again.")
    passed_over |= {
        str(File(file.path, name)): "it has no header that names an arm" for name in sheets if name not in headers
    }
    for name, above in headers.items():
        if cell := uncalculated(file.path, name):
            raise Refusal(
                f"{file.path}, sheet {name}, cell {cell}: its formula has no stored value. "
                "Open the workbook in a spreadsheet, recalculate it and save it."
            )
        last, header = whole_header(sheets[name], above, is_header)
        rows = sheets[name][last + 1 :]
        columns = [_column([row[at] for row in rows]) for at in range(len(header))]
        stream = pa.Table.from_arrays(columns, list(map(str, range(len(header))))).to_reader()
        place = File(file.path, name) if len(headers) > 1 else file
        yield Table(str(place), header, stream, first_row=last + 2, sheet=name, marks_numbers=True)


def _cells(book: CalamineWorkbook, name: str, has_merges: bool) -> list[list[Any]]:
    """A cell that is merged over several rows labels each of them. A number does so only in the leading columns:
    further right it may be their total."""
    sheet = book.get_sheet_by_name(name, load_merged_cells=has_merges)
    rows = sheet.to_python(skip_empty_area=False)
    fills = [
        (row, left, rows[top][left])
        for (top, left), (bottom, _) in (sheet.merged_cell_ranges if has_merges else [])
        for row in rows[top + 1 : bottom + 1]
        if left < len(row) and not (isinstance(rows[top][left], int | float) and any(row[:left]))
    ]
    for row, column, value in fills:
        row[column] = value
    return rows


def _column(texts: list[str]) -> pa.Array:
    """As `pa.array`, which first spends a third of a second importing pandas."""
    cells = list(map(str.encode, texts))
    ends = array("q", accumulate(map(len, cells), initial=0))
    return pa.Array.from_buffers(pa.large_string(), len(cells), [None, *map(pa.py_buffer, (ends, b"".join(cells)))])


def _find_headers(sheets: dict[str, Rows], is_header: IsHeader) -> dict[str, int]:
    """The count of rows above the header, for each sheet that has one.

    A row with most of the names in another sheet's header is a header too. If no sheet has a header that is
    recognised, each sheet's fullest row of words stands in, so that the user is asked about its columns.
    """
    found = {name: above for name, rows in sheets.items() if (above := find_header(rows, is_header)) is not None}
    known = [set(sheets[name][above]) - {""} for name, above in found.items()]

    def resembles(row: list[str]) -> int:
        if not known:
            return looks_like_header(row)
        return any(2 * len(names.intersection(row)) > len(names) for names in known)

    headers = {name: found.get(name, find_header(rows[:-1], resembles)) for name, rows in sheets.items()}
    return {name: above for name, above in headers.items() if above is not None}
