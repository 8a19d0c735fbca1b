"""What every reader returns: a header, and rows that DuckDB can scan."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from overlift.errors import Refusal

MOST_TITLE_ROWS = 50
IsHeader = Callable[[list[str]], int]


@dataclass
class Table:
    name: str
    header: list[str]
    # Either an Arrow stream with a column for each of the header's, or Parquet files to scan in place.
    stream: Any = None
    parquet: list[str] = field(default_factory=list)
    first_row: int = 1
    sheet: str | None = None  # Its name in a workbook.
    # Known once the stream is spent: the blank rows that it left out, and why it stopped early.
    skipped_rows: list[int] = field(default_factory=list)
    refusal: Refusal | None = None
    # Comma-separated files and typed formats write 1.234 for a little over one.
    expects_decimal_point: bool = True


def find_header(rows: list[list[str]], is_header: IsHeader) -> int | None:
    """The row that scores highest; of equals, the first."""
    scores = [is_header(row) for row in rows]
    return scores.index(max(scores)) if any(scores) else None
