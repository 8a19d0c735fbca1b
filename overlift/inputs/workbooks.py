"""Workbooks: a Table for each sheet that has a header."""

from collections.abc import Iterator
from typing import Any

import pyarrow as pa
from python_calamine import CalamineError, load_workbook

from overlift.errors import Refusal
from overlift.inputs.files import File, PassedOver
from overlift.inputs.table import MOST_TITLE_ROWS, IsHeader, Table, find_header

Rows = list[list[str]]


def read_workbook(file: File, is_header: IsHeader, passed_over: PassedOver) -> Iterator[Table]:
    try:
        with load_workbook(file.path) as book:
            names = [file.choose("sheet", book.sheet_names)] if file.table else book.sheet_names
            cells = {name: book.get_sheet_by_name(name, load_merged_cells=False).to_python(False) for name in names}
    except CalamineError as error:
        raise Refusal(f"{file} can't be read as a workbook: {error}") from error
    sheets = {name: [list(map(_as_text, row)) for row in rows] for name, rows in cells.items() if rows}
    headers = _find_headers({name: rows[:MOST_TITLE_ROWS] for name, rows in sheets.items()}, is_header)
    if not headers:
        raise Refusal(f"{file} has no rows of data. Export it again.")
    passed_over |= {str(File(file.path, name)): "it has no header" for name in sheets if name not in headers}
    for name, above in headers.items():
        header, *rows = sheets[name][above:]
        columns = {str(at): pa.array([row[at] for row in rows], pa.string()) for at in range(len(header))}
        place = File(file.path, name) if len(headers) > 1 else file
        yield Table(str(place), header, pa.table(columns).to_reader(), first_row=above + 2, sheet=name)


def _find_headers(sheets: dict[str, Rows], is_header: IsHeader) -> dict[str, int]:
    """The count of rows above the header, for each sheet that has one.

    A row with most of the names in another sheet's header is a header too. If no sheet has a header that is
    recognised, each sheet's fullest row stands in, so that the user is asked about its columns.
    """
    found = {name: above for name, rows in sheets.items() if (above := find_header(rows, is_header)) is not None}
    known = [set(sheets[name][above]) - {""} for name, above in found.items()]

    def resembles(row: list[str]) -> int:
        if not known:
            return max(0, sum(map(bool, row)) - 1)
        return any(2 * len(names.intersection(row)) > len(names) for names in known)

    headers = {name: found.get(name, find_header(rows[:-1], resembles)) for name, rows in sheets.items()}
    return {name: above for name, above in headers.items() if above is not None}


def _as_text(cell: Any) -> str:
    """A workbook stores the id 7 as 7.0."""
    return str(cell).removesuffix(".0") if isinstance(cell, float) else str(cell)
