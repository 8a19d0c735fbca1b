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
    stacked: list[str] = field(default_factory=list)  # The files of other tables, where it is made of them.
    first_row: int = 1
    sheet: str | None = None  # Its name in a workbook.
    # Known once the stream is spent: why it stopped early.
    refusal: Refusal | None = None
    # Comma-separated files and typed formats write 1.234 for a little over one.
    expects_decimal_point: bool = True
    # Where a column can mix text with stored numbers, a stored 1.234 is "1.234 ", and the same as text never ends
    # in a space. So the number is not taken for thousands beside the text "2,5".
    marks_numbers: bool = False

    @property
    def is_one_of_sheets(self) -> bool:
        return self.name.endswith(f":{self.sheet}")

    @property
    def files(self) -> list[str]:
        """The values of its rows' column `file`."""
        return self.parquet if self.parquet[1:] else self.stacked or [self.name]


def as_text(cell: Any) -> str:
    """A cell of any type, for a table that `marks_numbers`. The id 7 may be stored as 7.0."""
    if isinstance(cell, str):
        return cell.strip() if cell.endswith(" ") and cell.strip(" +-").replace(".", "").isdigit() else cell
    if not isinstance(cell, float):
        return str(cell)
    if abs(cell) >= 1e15:  # A spreadsheet keeps 15 digits. The exponent shows that an id has lost the rest.
        return f"{cell:.16e} "
    return str(int(cell)) if cell.is_integer() else f"{cell} "
