"""What every reader returns: a header, and rows that DuckDB can scan."""

from dataclasses import dataclass, field
from typing import Any

from overlift.errors import Refusal


@dataclass
class Table:
    name: str
    header: list[str]
    # Either an Arrow stream with a column for each of the header's, or Parquet files to scan in place.
    stream: Any = None
    parquet: list[str] = field(default_factory=list)
    # Whether the scan takes its last columns from folders such as experiment=a.
    is_partitioned: bool = False
    first_row: int = 1
    sheet: str | None = None  # Its name in a workbook.
    # Known once the stream is spent: why it stopped early.
    refusal: Refusal | None = None
    # Comma-separated files and typed formats write 1.234 for a little over one.
    expects_decimal_point: bool = True
