"""Prints rows of results as a table, CSV or JSON."""

import csv
import json
import math
import sys
from collections.abc import Mapping, Sequence
from typing import Any, TextIO

Rows = Sequence[Mapping[str, Any]]

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def print_rows(rows: Rows, output_format: str) -> None:
    if output_format == "csv":
        write_csv(rows, sys.stdout)
    elif output_format == "json":
        finite = [{name: _finite(value) for name, value in row.items()} for row in rows]
        print(json.dumps(finite, indent=1, default=str, ensure_ascii=False))
    elif rows:
        _print_table(rows)


def write_csv(rows: Rows, file: TextIO) -> None:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    writer = csv.writer(file, lineterminator="\n")
    for row in [*(list(row) for row in rows[:1]), *(row.values() for row in rows)]:
        writer.writerow(
            f"'{value}" if isinstance(value, str) and value.startswith(_FORMULA_STARTS) else value for value in row
        )


def printable(text: str) -> str:
    """Text with nothing in it that a terminal would obey."""
    return "".join(character if character.isprintable() else " " for character in text)


def _finite(value: Any) -> Any:
    return None if isinstance(value, float) and not math.isfinite(value) else value


def _print_table(rows: Rows) -> None:
    names = list(rows[0])
    is_text = [any(isinstance(row[name], str) for row in rows) for name in names]
    lines = [names, *([_cell(row[name]) for name in names] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        cells = zip(line, widths, is_text, strict=True)
        print("  ".join(cell.ljust(width) if left else cell.rjust(width) for cell, width, left in cells).rstrip())


def _cell(value: Any) -> str:
    match value:
        case None:
            return ""
        case bool():
            return "yes" if value else "no"
        case int():
            return f"{value:,}"
        case float():
            return f"{value:,.0f}" if abs(value) >= 10_000 else f"{value:.4g}"
        case _:
            return printable(str(value))
